// Seeing what a turn changed, undoing it, versions, and forks.
import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PHONE } from '../support/browser.ts';
import { answers, BOT, button, choose, composer, expect, onBothAgents, send, treeRow } from './fixtures.ts';
import { snapshot, test } from './organising.ts';

const changed = (page) => page.locator('.card.changed').last();
const rows = (changes) => changes.map(({ path, change }) => `${change} ${path.replace(`${BOT}/`, '')}`);

onBothAgents(() => {
  test('rm -rf of a subfolder is undone from a phone, and redone', async ({ host, bot, model, move, device }) => {
    bot.write(`자료/${'견적'.normalize('NFD')}.md`, '\ufeff첫 줄\r\n둘째\r\n');
    bot.write('자료/deep/.hidden/photo.bin', Buffer.from([0, 255, 1]));
    bot.write('자료/run.sh', 'echo\n');
    bot.write('자료/empty/', '');
    chmodSync(join(host.vault, BOT, '자료/run.sh'), 0o750);
    const [before, phone] = [snapshot(host.vault), await device(PHONE)];
    await phone.goto(`${host.url}/b/${bot.id}`);
    await send(phone, model.on('clear it', move.run('rm -rf 자료'), { text: 'cleared' }));
    await button(phone.locator('.ask:visible'), 'Allow').tap();
    await expect(changed(phone)).toContainText('3 files changed+0−3');
    expect(existsSync(join(host.vault, BOT, '자료'))).toBe(false);

    await button(changed(phone), 'Undo').tap();
    await expect(changed(phone)).toContainText('Undone');
    expect(snapshot(host.vault)).toEqual(before);
    expect(statSync(join(host.vault, BOT, '자료/run.sh')).mode & 0o777).toBe(0o750);
    // A second tap at once would be a double tap, which does nothing.
    await button(changed(phone), 'Redo').click();
    await expect(button(changed(phone), 'Undo')).toBeVisible();
    expect(existsSync(join(host.vault, BOT, '자료'))).toBe(false);
    await bot.say('and now?');
    expect(model.prompts.at(-1)).toContain("the user undid an earlier turn's changes");
  });

  test('the command line lists and undoes edits, commands and to-dos, and keeps a later edit', async ({
    host,
    bot,
    model,
    move,
  }) => {
    bot.write('a.md', 'one\ntwo\nthree\n');
    bot.write('old.md', 'moved\n');
    const todos = bot.read('todo.md');
    const steps = [
      move.write('new/b.md', 'made\n'),
      move.run('sed -i.x s/one/ONE/ a.md; rm a.md.x; mv old.md renamed.md'),
      move.call('todo_add', { text: 'Sign' }),
    ];
    const { session } = await bot.say(model.on('work', ...steps), '--mode', 'all');
    expect(rows(await host.cli('changes', session))).toEqual([
      'changed a.md',
      'created new/b.md',
      'renamed renamed.md',
      'changed todo.md',
    ]);
    bot.write('a.md', 'ONE\ntwo\nthree\nmine\n');
    expect(rows(await host.cli('undo', session, '--file', `${BOT}/renamed.md`))).toEqual(['renamed renamed.md']);
    expect(await host.cli('undo', session)).toHaveLength(3);
    expect(['a.md', 'old.md', 'todo.md'].map(bot.read)).toEqual(['one\ntwo\nthree\nmine\n', 'moved\n', todos]);
    expect(existsSync(join(host.vault, BOT, 'new'))).toBe(false);
    expect(await host.run(['undo', session])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('nothing to undo'),
    });
    await bot.say('just talk');
    expect(await host.cli('changes', session)).toEqual([]);
  });

  test('an earlier message is edited, with the files going back, and a session is forked', async ({
    chat,
    host,
    bot,
    model,
    move,
  }) => {
    const { session } = await bot.say('FIRST');
    await bot.say(model.on('SECOND', move.run('echo 2 > f.md'), { text: 'wrote' }), '--mode', 'all');
    await bot.say(model.on('THIRD', move.run('echo 3 >> f.md'), { text: 'added' }));
    await button(chat.locator('.said', { hasText: 'SECOND' }), 'Edit and go on from here').click();
    await chat.getByRole('dialog').getByRole('textbox').fill('OTHER');
    await chat.getByRole('checkbox', { name: /^Also undo/ }).check();
    await button(chat.getByRole('dialog'), 'Send').click();
    await expect(answers(chat)).toHaveText(['echo: FIRST', 'echo: OTHER']);
    const heard = () =>
      ['FIRST', 'SECOND', 'THIRD', 'OTHER', 'was lost'].filter((word) => model.requests.at(-1).includes(word));
    expect([heard(), bot.read('f.md')]).toEqual([['FIRST', 'OTHER'], undefined]);

    const fork = await host.call('fork', { id: 'f1', session, rewind: null });
    await bot.say('OTHER way', '--session', session);
    await bot.say('fourth', '--session', fork.session);
    expect(heard()).toEqual(['FIRST', 'SECOND', 'THIRD']);
    expect(await host.cli('sessions', BOT)).toHaveLength(3);
  });

  test('a command that looks like a search is credited with what it deletes, and a stopped ask with nothing', async ({
    host,
    bot,
    model,
    move,
  }) => {
    bot.write('n.md', 'a\n');
    const { session } = await bot.say(model.on('wait', move.run('touch never')));
    bot.write('mine.md', 'typed meanwhile\n');
    await host.cli('interrupt', session);
    await bot.settled(session);
    expect((await host.cli('changes', session)).filter(({ attributed }) => attributed)).toEqual([]);
    await bot.say(model.on('find', move.run('find . -name n.md -delete')), '--mode', 'all');
    expect(await host.cli('changes', session)).toMatchObject([{ change: 'deleted', attributed: true }]);
  });

  test('a fork whose conversation the CLI has lost goes on from a recap', async ({ host, bot, model }) => {
    const { session } = await bot.say('FIRST');
    const fork = await host.call('fork', { id: 'f1', session, rewind: null });
    await host.stop();
    for (const kept of ['.claude/projects', '.codex/sessions'])
      rmSync(join(host.home, kept), { recursive: true, force: true });
    await host.start();
    expect(await bot.say('next', '--session', fork.session)).toMatchObject({ state: 'done' });
    expect(model.prompts.at(-1)).toContain('User: FIRST');
  });
});

test('review shows words, quotes a line, and undoes one file', async ({ chat, bot, model, move }) => {
  bot.write('plan.md', '# 계획\n\n예산은 지난 달 기준으로 <b>정리</b>한다\n');
  await bot.say(
    model.on('edit', move.run('sed -i "s/지난 달/이번 주/" plan.md; echo x > other.md; chmod +x plan.md')),
    '--mode',
    'all',
  );
  await button(changed(chat), 'Review').click();
  const file = chat.locator('.changed-file', { hasText: 'plan.md' });
  await expect(file.locator('del, ins')).toHaveText(['지난 달', '이번 주']);
  await expect(file).toContainText('Permissions: 644 → 755');
  await button(chat.locator('.changed-file', { hasText: 'other.md' }), 'Undo').click();
  await expect(chat.locator('.changed-file[data-undone]')).toHaveCount(1);
  expect([bot.read('other.md'), bot.read('plan.md')]).toEqual([undefined, expect.stringContaining('이번 주')]);
  await file.locator('.mix').click();
  await button(chat, 'Quote in reply').click();
  await expect(composer(chat)).toHaveValue(`> ${BOT}/plan.md:3\n> 예산은 이번 주 기준으로 <b>정리</b>한다\n\n`);
});

test('what others write during a turn is marked or left out, and survives the undo', async ({
  chat,
  host,
  bot,
  model,
  move,
}) => {
  bot.write('shared.md', 'a\nb\nc\n');
  const { session } = await bot.say(
    model.on('go', move.run('echo bot >> shared.md; mkdir node_modules; echo 1 > node_modules/i.js')),
  );
  bot.write('shared.md', 'mine\nb\nc\n');
  bot.write('obsidian.md', 'typed elsewhere\n');
  host.write({ '3. Area/Health/run.md': 'far away' });
  await host.cli('todo', BOT, 'add', 'in the app');
  const other = await bot.say(model.on('meanwhile', move.run('printf x > theirs.md')), '--new', '--mode', 'all');
  expect(await host.cli('changes', other.session)).toMatchObject([{ attributed: true }]);
  await bot.answer('allow');
  const marks = (await host.cli('changes', session)).map(({ path, attributed, covered }) => [
    path.slice(BOT.length + 1),
    attributed,
    covered,
  ]);
  expect(marks).toEqual([
    ['node_modules', true, false],
    ['obsidian.md', false, true],
    ['shared.md', true, true],
  ]);
  await chat.goto(`${host.url}/b/${bot.id}/${session}`);
  await expect(changed(chat)).toContainText("1 may be someone else's");
  await expect(changed(chat)).toContainText('1 cannot be undone');
  await host.cli('undo', session);
  expect(['shared.md', 'obsidian.md', 'theirs.md'].map(bot.read)).toEqual(['mine\nb\nc\n', 'typed elsewhere\n', 'x']);
});

test('a turn that was stopped, or that the host did not survive, can still be undone', async ({
  host,
  bot,
  model,
  move,
}) => {
  const { session } = await bot.post(model.on('one', move.run('echo 1 > one.md; sleep 60')), '--mode', 'all');
  await expect.poll(() => bot.read('one.md')).toBe('1\n');
  await host.cli('interrupt', session);
  expect(rows(await host.cli('changes', session))).toEqual(['created one.md']);
  await bot.post(model.on('two', move.run('rm one.md; sleep 60')));
  await expect.poll(() => bot.read('one.md')).toBeUndefined();
  await host.stop('SIGKILL');
  await host.start();
  await bot.settled(session);
  await host.cli('undo', session);
  expect(bot.read('one.md')).toBe('1\n');
});

test("the orchestrator's commands are covered anywhere, and its own tools are left to the journal", async ({
  host,
  direct,
  settle,
  move,
}) => {
  host.write({ '5. Archive/2019/tax.md': 'kept', '1. Inbox/a.md': 'a' });
  const { session } = await direct([
    move.call('folder_move', { from: '1. Inbox/a.md', to: '3. Area/a.md' }),
    move.run('rm -r "5. Archive"'),
  ]);
  await settle('allow');
  await settle('allow');
  expect(rows(await host.cli('changes', session))).toEqual(['deleted 5. Archive/2019/tax.md']);
  await host.cli('undo', session);
  expect([host.read('5. Archive/2019/tax.md'), host.read('3. Area/a.md')]).toEqual(['kept', 'a']);
});

test('damaged snapshots stop no turn, and the card says so', async ({ chat, host, bot, model, move }) => {
  await host.stop();
  for (const ending of ['', '-wal']) writeFileSync(join(host.data, `state/snapshots.db${ending}`), 'x'.repeat(5000));
  await host.start();
  expect(await bot.say(model.on('go', move.run('touch a')), '--mode', 'all')).toMatchObject({ state: 'done' });
  await expect(changed(chat)).toContainText(/not recorded.*snapshots\.db/);
});

test('a version is compared and restored, and what it replaced stays', async ({ chat, host, bot, model, move }) => {
  bot.write('note.md', 'first words\n');
  await bot.say(model.on('go', move.run('echo second words > note.md')), '--mode', 'all');
  bot.write('note.md', 'third words\n');
  await treeRow(chat, 'note.md').click({ button: 'right' });
  await choose(chat, 'Version history');
  const first = chat.locator('.changed-file').nth(2);
  await first.locator('.summary').click();
  await expect(first.locator('del, ins')).toHaveText(['third', 'first']);
  await button(first, 'Restore').click();
  await expect.poll(() => bot.read('note.md')).toBe('first words\n');
  const [, replaced] = await host.call('versions', { path: `${BOT}/note.md` });
  await host.call('restore-version', { path: `${BOT}/note.md`, version: replaced.id });
  expect(bot.read('note.md')).toBe('third words\n');
  await expect(host.call('restore-version', { path: `${BOT}/readme.md`, version: replaced.id })).rejects.toThrow(
    'no longer kept',
  );
});

test('a large file elsewhere does not hide what a person writes during a turn', async ({ host, bot, model, move }) => {
  bot.write('n.md', 'a\nb\nc\n');
  // Until the whole vault has its baseline.
  await sleep(2500);
  const { session } = await bot.say(model.on('go', move.run('echo bot >> n.md')));
  host.write({ '3. Area/Health/photo.jpg': randomBytes(3e6) });
  await sleep(1500);
  bot.write('n.md', 'MINE\nb\nc\n');
  await sleep(1500);
  await bot.answer('allow');
  await host.cli('undo', session);
  expect(bot.read('n.md')).toBe('MINE\nb\nc\n');
});

test('a write just after an undo is seen, and a folder goes back with its .git', async ({ host, bot, model, move }) => {
  bot.write('proj/a.md', 'a\n');
  bot.write('proj/.git/HEAD', 'ref\n');
  const { session } = await bot.say(model.on('one', move.run('echo 1 > f.md')), '--mode', 'all');
  await host.cli('undo', session);
  await bot.say(model.on('two', move.run('echo 2 > f.md; mv proj moved')));
  expect(rows(await host.cli('undo', session))).toEqual(['created f.md', 'renamed moved/.git', 'renamed moved/a.md']);
  expect([bot.read('proj/.git/HEAD'), existsSync(join(host.vault, BOT, 'moved'))]).toEqual(['ref\n', false]);
});

test('an undo that had to leave a file says so, and makes one copy however often it is tried', async ({
  chat,
  host,
  bot,
  model,
  move,
}) => {
  bot.write('n.md', 'old words\n');
  const { session } = await bot.say(model.on('one', move.run('echo bot words > n.md')), '--mode', 'all');
  bot.write('n.md', 'my words\n');
  for (const more of [[], ['--redo'], []]) await host.run(['undo', session, ...more]);
  await expect(changed(chat)).toContainText('1 changed since');
  await expect(changed(chat)).not.toContainText('Undone');
  expect(readdirSync(join(host.vault, BOT)).filter((name) => name.startsWith('n '))).toHaveLength(1);
});

test("a fork of a turn that was cut off does not hear the first session's later turns", async ({
  host,
  bot,
  model,
  move,
}) => {
  const { session } = await bot.say('FIRST');
  await bot.post(model.on('SECOND', move.run('echo 1 > one.md; sleep 60')), '--mode', 'all');
  await expect.poll(() => bot.read('one.md')).toBe('1\n');
  await host.stop('SIGKILL');
  await host.start();
  await bot.settled(session);
  const fork = await host.call('fork', { id: 'f1', session, rewind: null });
  await bot.say('LATER', '--session', session);
  await bot.say('fourth', '--session', fork.session);
  expect(['FIRST', 'SECOND', 'LATER'].filter((word) => model.requests.at(-1).includes(word))).toEqual([
    'FIRST',
    'SECOND',
  ]);
});
