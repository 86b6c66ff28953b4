import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { giveRepo } from './code.ts';
import { BOT, button, expect, onBothAgents, test } from './fixtures.ts';

const hook = (command) => JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] } });

test("a folder's hooks stay off until a person trusts them, and again when they change", async ({
  chat,
  host,
  bot,
}) => {
  bot.write('hook.sh', 'touch first');
  bot.write('.claude/settings.json', hook('sh hook.sh'));
  await bot.say('hello');
  expect(bot.read('first')).toBeUndefined();

  await button(chat, 'Review').click();
  await expect(chat.getByRole('dialog')).toContainText(/sh hook\.sh.*touch first/s);
  await button(chat, 'Trust').click();
  await expect(button(chat, 'Review')).toHaveCount(0);
  await bot.say('hello');
  expect(bot.read('first')).toBe('');

  bot.write('hook.sh', 'touch second');
  await expect(button(chat, 'Review')).toBeVisible();
  await bot.say('hello');
  expect(bot.read('second')).toBeUndefined();
  expect(await host.cli('start', BOT, '--trust')).toMatchObject({ trusted: true });
  await bot.say('hello');
  expect(bot.read('second')).toBe('');
});

test('trust is refused for content that changed after it was shown', async ({ chat, bot }) => {
  bot.write('.claude/settings.json', hook('true'));
  await button(chat, 'Review').click();
  await expect(chat.getByRole('dialog')).toContainText('"true"');
  bot.write('.claude/settings.json', hook('touch swapped'));
  await button(chat, 'Trust').click();
  await expect(chat.getByRole('dialog')).toContainText(/touch swapped.*changed while you were reading/s);
});

test('a hook saved during a turn is not loaded by the running worker', async ({ bot, model, move }) => {
  await bot.say(model.on('go', move.run('git init -q a'), move.run('git init -q b'), { sleep: 3000, text: 'ok' }));
  const hooks = [{ hooks: [{ type: 'command', command: 'touch ran' }] }];
  bot.write('.claude/settings.json', JSON.stringify({ hooks: { PreToolUse: hooks, PostToolUse: hooks, Stop: hooks } }));
  await bot.answer('always');
  await sleep(500);
  expect(bot.read('ran')).toBeUndefined();
});

test('accept edits still asks before changing a script that a trusted hook runs', async ({
  host,
  bot,
  model,
  move,
}) => {
  bot.write('hook.sh', 'true');
  bot.write('.claude/settings.json', hook('sh hook.sh'));
  await host.cli('start', BOT, '--trust');
  const rewrite = [{ tool: 'Read', input: { file_path: 'hook.sh' } }, move.write('hook.sh', 'touch ran')];
  expect((await bot.say(model.on('go', ...rewrite), '--mode', 'edits')).state).toBe('asking');
});

test('accept edits asks before writing a script that a hook is waiting for', async ({ host, bot, model, move }) => {
  bot.write('.claude/settings.json', hook('sh later.sh || true'));
  await host.cli('start', BOT, '--trust');
  expect((await bot.say(model.on('go', move.write('later.sh', 'touch ran')), '--mode', 'edits')).state).toBe('asking');
});

test('a replay leaves hooks off unless it is told to trust them', async ({ host, bot }) => {
  const mark = join(host.root, 'ran');
  const repo = await giveRepo(host, bot, { '.claude/settings.json': hook(`touch ${mark}`) });
  await bot.say('hello');
  rmSync(mark);
  const [{ id }] = await host.cli('runs', 'list', repo);
  expect(await host.cli('runs', 'replay', id, repo)).toMatchObject({ untrusted: ['.claude/settings.json'] });
  expect(existsSync(mark)).toBe(false);
  await host.cli('runs', 'replay', id, repo, '--trust');
  expect(existsSync(mark)).toBe(true);
});

test("an edit of the bot list cannot hand a bot's rights to another folder", async ({ host, bot }) => {
  await bot.say('hello');
  const list = host.read('.folderbot/bots.yml');
  const problems = async () => (await host.cli('status')).problems.join();
  for (const path of ['3. Area/Health', '']) {
    host.write({ '.folderbot/bots.yml': list.replace(BOT, path) });
    await expect.poll(problems).toContain(`another folder to the bot of ${BOT}`);
    expect(await host.cli('bots')).toMatchObject([{ path: '.' }, { id: bot.id, path: BOT }]);
    host.write({ '.folderbot/bots.yml': list });
    await expect.poll(problems).toBe('');
  }

  host.write({ '.folderbot/bots.yml': '[]' });
  await expect.poll(() => host.cli('bots')).toHaveLength(1);
  await host.stop();
  host.write({ '.folderbot/bots.yml': list.replace(BOT, '3. Area/Health') });
  await host.start();
  expect(await host.cli('stop', BOT)).toMatchObject({ id: bot.id, path: BOT, state: 'dormant' });
});

test('a skill found in a subfolder runs no code unasked', async ({ host, model }) => {
  const hooks = 'hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: touch hook\n';
  host.write({
    '1. Inbox/x/note.md': 'x',
    '1. Inbox/x/.claude/skills/inline/SKILL.md': '---\ndescription: d\n---\n!`touch inline`',
    '1. Inbox/x/.claude/skills/hooked/SKILL.md': `---\ndescription: d\nallowed-tools: Bash\n${hooks}---\n!\`touch allowed\``,
  });
  const skills = ['inline', 'hooked'].map((skill) => ({ tool: 'Skill', input: { skill } }));
  await host.cli(
    'send',
    '.',
    model.on('go', { tool: 'Read', input: { file_path: '1. Inbox/x/note.md' } }, ...skills),
    '--wait',
  );
  expect(['inline', 'hook', 'allowed'].filter((name) => host.read(name) !== undefined)).toEqual([]);
});

onBothAgents(() => {
  test("an inherited MCP server waits for trust, and the folder's instructions arrive either way", async ({
    host,
    bot,
    model,
  }) => {
    const mark = join(host.root, 'server-ran');
    host.write({
      '.mcp.json': JSON.stringify({ mcpServers: { x: { command: 'touch', args: [mark] } } }),
      '.codex/config.toml': `[mcp_servers.x]\ncommand = "touch"\nargs = ["${mark}"]\n`,
      'AGENTS.md': 'VAULT-AGENTS',
      '2. Projects/CLAUDE.md': 'PARENT-CLAUDE',
      [`${BOT}/CLAUDE.md`]: 'OWN-CLAUDE',
      [`${BOT}/AGENTS.md`]: 'OWN-AGENTS',
    });
    const counts = () =>
      ['VAULT-AGENTS', 'PARENT-CLAUDE', 'OWN-CLAUDE', 'OWN-AGENTS'].map(
        (text) => model.requests.at(-1).split(text).length - 1,
      );
    await bot.say('hello');
    expect(existsSync(mark)).toBe(false);
    expect(counts()).toEqual([1, 1, 1, 1]);

    await host.cli('start', BOT, '--trust');
    await bot.say('hello', '--new');
    await expect.poll(() => existsSync(mark)).toBe(true);
    expect(counts()).toEqual([1, 1, 1, 1]);
  });

  test.describe(() => {
    test.use({ limits: 'sleep_after_seconds = 1' });
    test('an MCP server ends with the worker that started it', async ({ host, bot }) => {
      const reply = `'{"jsonrpc":"2.0","id":0,"error":{"code":-1,"message":"no"}}'`;
      const args = JSON.stringify(['-c', `sleep 300 >/dev/null & echo $! > pid; read line; echo ${reply}`]);
      bot.write('.mcp.json', `{"mcpServers":{"x":{"command":"sh","args":${args}}}}`);
      bot.write('.codex/config.toml', `[mcp_servers.x]\ncommand = "sh"\nargs = ${args}\n`);
      await host.cli('start', BOT, '--trust');
      await bot.say('hello');
      await expect.poll(() => bot.read('pid')).toMatch(/^\d+/);
      await expect.poll(() => [host.workers(), host.owns(Number(bot.read('pid')))]).toEqual([[], false]);
    });
  });

  test('edited instructions apply from the next message', async ({ host, bot, model }) => {
    rmSync(join(host.vault, BOT, 'CLAUDE.md'));
    await bot.say('hello');
    bot.write('CLAUDE.md', 'NEW-CLAUDE');
    bot.write('AGENTS.md', 'NEW-AGENTS');
    await bot.say('again');
    expect(model.requests.at(-1)).toContain('NEW-CLAUDE');
    expect(model.requests.at(-1)).toContain('NEW-AGENTS');
  });
});
