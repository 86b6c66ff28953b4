// Sessions that move between a terminal and the host, and code checkouts.
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gitOf, giveRepo, inTerminal } from './code.ts';
import { answers, BOT, button, expect, onBothAgents, send, test } from './fixtures.ts';

onBothAgents(() => {
  test("a terminal's session is found in a folder whose name is decomposed", async ({ host, model, agent }) => {
    const folder = '3. Area/건강';
    host.write({ [`${folder.normalize('NFD')}/`]: '' });
    await inTerminal({ host, model, agent }, join(host.vault, folder.normalize('NFD')), 'TERMINAL');
    const { id } = await host.cli('start', folder);
    expect(await host.call('terminal-sessions', { bot: id })).toHaveLength(1);
  });

  test('a session begun in a terminal is read and continued, and goes back there', async ({
    chat,
    host,
    bot,
    model,
    agent,
  }) => {
    test.slow();
    // Claude Code files both folders under one name.
    host.write({ '2. Projects/2026-12_독서/': '' });
    await inTerminal({ host, model, agent }, join(host.vault, '2. Projects/2026-12_독서'), 'ELSEWHERE');
    await inTerminal({ host, model, agent }, join(host.vault, BOT), 'TERMINAL 질문');
    await bot.say('our own');
    await button(chat, 'Sessions from a terminal').click();
    await expect(chat.locator('.hit')).toHaveText([/^TERMINAL 질문/]);
    await chat.locator('.hit').click();
    await expect(chat.locator('dialog .item')).toHaveText([/^TERMINAL 질문/, 'echo: TERMINAL 질문']);
    await button(chat, 'Continue here').click();
    await expect(answers(chat)).toHaveText(['echo: TERMINAL 질문']);
    await send(chat, 'PHONE');
    await expect(answers(chat).last()).toHaveText('echo: PHONE');
    const heard = () =>
      ['ELSEWHERE', 'TERMINAL', 'PHONE', 'BACK', 'was lost'].filter((word) => model.requests.at(-1).includes(word));
    expect(heard()).toEqual(['TERMINAL', 'PHONE']);
    expect(await host.call('terminal-sessions', { bot: bot.id })).toEqual([]);

    const workers = host.workers().length;
    await button(chat.locator('.entry[aria-current]'), 'Session').click();
    await button(chat, 'Continue in a terminal').click();
    const command = await chat.locator('dialog .output').innerText();
    expect(command).toMatch(new RegExp(`^cd '${host.vault}/${BOT}' && ${agent} [\\w -]+$`));
    expect(host.workers()).toHaveLength(workers - 1);
    await chat.keyboard.press('Escape');
    await inTerminal(
      { host, model, agent },
      join(host.vault, BOT),
      'BACK',
      command.split(' && ')[1].split(' ').slice(1),
    );
    expect(heard()).toEqual(['TERMINAL', 'PHONE', 'BACK']);
    await send(chat, 'again');
    await expect(answers(chat).last()).toHaveText('echo: again');
    expect(heard()).toEqual(['TERMINAL', 'PHONE', 'BACK']);
  });
});

test('a code bot shows its branch, is undone without git, and keeps a worktree that holds work', async ({
  chat,
  host,
  bot,
  model,
  move,
}) => {
  const [repo, git] = [await giveRepo(host, bot, { 'main.rs': 'fn main() {}\n' }), gitOf(host)];
  const [code, index] = [chat.locator('[data-part=code]'), statSync(join(repo, '.git/index')).mtimeMs];
  const { session } = await bot.say(model.on('edit', move.run('echo // x >> main.rs; touch 새.rs')), '--mode', 'all');
  await expect(code.locator('.entry')).toHaveText(['trunk2 uncommitted', 'Mmain.rs', '??새.rs']);
  expect((await host.cli('undo', session)).map(({ path }) => path)).toEqual(['main.rs', '새.rs']);
  expect([readFileSync(join(repo, 'main.rs'), 'utf8'), statSync(join(repo, '.git/index')).mtimeMs]).toEqual([
    'fn main() {}\n',
    index,
  ]);

  await button(code, 'New session in its own worktree').click();
  await expect(chat.locator('.talk')).toContainText('works in a worktree');
  const own = await bot.say(model.on('branch', move.run('echo y > y.rs')), '--mode', 'all');
  const [{ checkout }] = (await host.call('repository', { bot: bot.id })).worktrees;
  expect([existsSync(join(checkout.path, 'y.rs')), existsSync(join(repo, 'y.rs'))]).toEqual([true, false]);
  const remove = () => host.call('remove-worktree', { bot: bot.id, session: own.session });
  await expect(remove()).rejects.toThrow('uncommitted or unmerged');
  for (const args of [
    ['add', '.'],
    ['commit', '-qm', 'Second'],
  ])
    git(checkout.path, ...args);
  await expect(remove()).rejects.toThrow('uncommitted or unmerged');
  await host.call('direct', { id: 'd', session: own.session, command: 'Delete' });
  git(repo, 'merge', '-q', checkout.branch);
  await chat.reload();
  await button(code, 'Remove this worktree').click();
  await expect(code.locator('.entry')).toHaveText(['trunkNothing uncommitted']);
  expect([existsSync(checkout.path), git(repo, 'branch').trim()]).toEqual([false, '* trunk']);
});

test("a checkout is followed during a turn, so that undo keeps a person's edit and brings back a deletion", async ({
  host,
  bot,
  model,
  move,
}) => {
  const repo = await giveRepo(host, bot, { 'main.rs': 'a\nb\nc\n', 'old.rs': 'old\n' });
  const { session } = await bot.say(model.on('one', move.run('echo bot >> main.rs')));
  writeFileSync(join(repo, 'main.rs'), 'MINE\nb\nc\n');
  await sleep(100);
  await bot.answer('allow');
  await host.cli('undo', session);
  expect(readFileSync(join(repo, 'main.rs'), 'utf8')).toBe('MINE\nb\nc\n');
  await bot.say(
    model.on('two', move.run('rm old.rs'), { sleep: 1500, ...move.write('new.rs', 'n\n') }),
    '--mode',
    'all',
  );
  expect((await host.cli('undo', session)).map(({ path }) => path)).toEqual(['new.rs', 'old.rs']);
});

test("a worktree that was deleted by hand comes back, and terminals in any of the bot's folders are listed", async ({
  host,
  bot,
  model,
  move,
  agent,
}) => {
  test.slow();
  const repo = await giveRepo(host, bot, { 'main.rs': '' });
  const session = await host.call('add-worktree', { id: 'w', bot: bot.id });
  const [{ checkout }] = (await host.call('repository', { bot: bot.id })).worktrees;
  gitOf(host)(checkout.path, 'commit', '--allow-empty', '-qm', 'Kept work');
  rmSync(checkout.path, { recursive: true });
  const { text } = await bot.say(
    model.on('log', move.look('git log --oneline'), { text: '$RESULT' }),
    '--session',
    session,
    '--mode',
    'all',
  );
  expect(text).toContain('Kept work');
  for (const folder of [repo, checkout.path, join(host.vault, BOT)])
    await inTerminal({ host, model, agent }, folder, 'here');
  expect(await host.call('terminal-sessions', { bot: bot.id })).toHaveLength(3);
});
