// Symbolic links, and names that differ only by case or normalisation.
import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { append, arrange, find, outcome, upload } from './calls.ts';
import { writeFiles } from './code.ts';
import { BOT, expect, test } from './fixtures.ts';

test('links that loop or leave the vault are not followed', async ({ host, bot, model, move }) => {
  const [outside, at] = [join(host.root, 'outside'), (name) => join(host.vault, BOT, name)];
  writeFiles(outside, { 'far.md': 'walrus [[a]]\n' });
  bot.write('a.md', 'a\n');
  const links = { 'self.md': 'self.md', up: '..', out: outside, 'far.md': join(outside, 'far.md') };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, at(name));
  execFileSync('mkfifo', [at('pipe.md')]);
  for (const step of [
    () => host.call('tree', { bot: bot.id, query: { open: [`${BOT}/up`, `${BOT}/out`] } }),
    () => find(host, 'walrus'),
    ...['self', 'pipe', 'far'].map((name) => () => host.call('open-file', { path: `${BOT}/${name}.md` })),
    () => append(host, `${BOT}/far.md`, 'x'),
    () => upload(host, `${BOT}/out`, 'u.txt', 'x'),
    () => arrange(host, { Move: { path: `${BOT}/a.md`, folder: `${BOT}/out` } }),
    () => arrange(host, { Rename: { path: `${BOT}/a.md`, name: 'b.md' } }),
    () => arrange(host, { Trash: { path: `${BOT}/far.md` } }),
  ])
    expect(await outcome(step()), `${step}`).not.toContain('walrus');

  const cue = model.on('go', move.run('rm up out; mkdir out; echo x > out/far.md'));
  await host.cli('undo', (await bot.say(cue, '--mode', 'all')).session);
  expect(['up', 'out'].map((name) => lstatSync(at(name)).isSymbolicLink())).toEqual([true, true]);
  expect([readdirSync(outside), readFileSync(join(outside, 'far.md'), 'utf8')]).toEqual([['far.md'], 'walrus [[a]]\n']);
});

for (const [kind, ...names] of [
  ['case', 'Plan.md', 'plan.md'],
  ['normalisation', '견적.md', '견적.md'.normalize('NFD')],
])
  test(`files that differ only by ${kind} stay apart`, async ({ host, bot, model, move }) => {
    test.skip(process.platform !== 'linux', 'the file system takes them for one');
    const [first, second] = names.map((name) => `${BOT}/${name}`);
    const both = () => [host.read(first), host.read(second)];
    host.write({ [first]: 'walrus one\n', [second]: 'walrus two\n', [`${BOT}/do.sh`]: `rm ${names.join(' ')}` });
    await expect.poll(async () => (await find(host, 'walrus')).lines).toHaveLength(2);
    await append(host, second, 'typed\n');
    await outcome(arrange(host, { Rename: { path: second, name: names[0] } }));
    await host.cli('undo', (await bot.say(model.on('go', move.run('sh do.sh')), '--mode', 'all')).session);
    expect(both()).toEqual(['walrus one\n', 'walrus two\ntyped\n']);
    await arrange(host, { Trash: { path: second } });
    expect(both()).toEqual(['walrus one\n', undefined]);
  });
