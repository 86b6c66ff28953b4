import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { answers, BOT, expect, slowly, test } from './fixtures.ts';

test('a backup made during a turn restores conversations, devices, grants, runs and undo', async ({
  chat,
  host,
  bot,
  model,
  move,
}) => {
  await bot.say(model.on('write', move.write('새 글.md', 'x'), { text: 'written' }));
  const { session } = await bot.answer('always');
  await expect(answers(chat)).toHaveText(['written']);
  const running = await bot.post(model.on('talk', slowly(3)), '--new');
  await expect.poll(() => host.workers()).toHaveLength(2);

  const { path } = await host.cli('backup', join(host.root, '백업'));
  expect(statSync(path).mode & 0o777).toBe(0o700);
  expect((await bot.settled(running.session)).state).toBe('done');
  await host.stop();
  rmSync(host.data, { recursive: true });
  renameSync(path, host.data);
  await host.start([]);

  await chat.goto(`${host.url}/b/${bot.id}/${session}`);
  await expect(answers(chat)).toHaveText(['written']);
  expect(await host.cli('runs', 'list', BOT)).toContainEqual(expect.objectContaining({ state: 'completed' }));
  expect(await host.cli('sessions', BOT)).toHaveLength(2);
  await host.cli('undo', session);
  expect(bot.read('새 글.md')).toBeUndefined();
  expect(await bot.say(model.on('again', move.write('새 글.md', 'y')), '--session', session)).toMatchObject({
    state: 'done',
  });
});

test('a backup replaces nothing, and stays out of the vault', async ({ host }) => {
  const before = readdirSync(host.vault);
  for (const [to, cause] of [
    [host.home, 'exists'],
    [join(host.vault, 'backup'), 'outside the vault'],
    [join(host.data, 'backup'), 'outside the vault'],
    [join(host.root, 'no/such'), 'no/such'],
  ])
    expect(await host.run(['backup', to])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect([readdirSync(host.vault), existsSync(join(host.data, 'backup'))]).toEqual([before, false]);
});

test('completions name the commands', async ({ coldHost }) => {
  for (const shell of ['bash', 'zsh', 'fish'])
    expect((await coldHost.run(['completions', shell])).stdout).toContain('routines');
});
