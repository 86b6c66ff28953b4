import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { programOf, writeCodexHome } from '../support/agents.ts';
import { answers, BOT, button, card, expect, idle, onBothAgents, send, slowly, talk, test } from './fixtures.ts';

const problem = (page) => page.locator('.problem').last();

/** Starts a command that would run for minutes, and gives its process id. */
async function longCommand(bot, model, move) {
  await bot.post(model.on('wait', move.run('echo $$ > pid; exec sleep 300'), { sleep: 60_000 }), '--mode', 'all');
  await expect.poll(() => bot.read('pid')).toMatch(/\d+\n/);
  return Number(bot.read('pid'));
}

onBothAgents(() => {
  test('a missing CLI gets a card with the fix, and the message is kept', async ({ chat, host, agent }) => {
    writeFileSync(join(host.data, 'config.toml'), `[agents.${agent}]\ncommand = "${host.root}/nothing"`);
    await send(chat, '잊지 마');
    await expect(problem(chat)).toContainText(/is not installed on the host.*npm i -g/);
    await expect(chat.locator('.waiting')).toContainText('잊지 마');
    host.configure({ agents: [agent] });
    await button(problem(chat), 'Try again').click();
    await expect(answers(chat)).toHaveText('echo: 잊지 마');
  });

  test('a logged-out CLI gets a card with the fix, and the message is kept', async ({ chat, host, model, agent }) => {
    host.configure({
      agents: [agent],
      env: { claude: { ANTHROPIC_BASE_URL: model.url, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' } },
    });
    writeCodexHome(host.home, model.url, true);
    await send(chat, 'hello');
    await expect(problem(chat)).toContainText(/is not logged in.*login/);
    host.configure({ agents: [agent] });
    writeCodexHome(host.home, model.url);
    await button(problem(chat), 'Try again').click();
    await expect(answers(chat)).toHaveText('echo: hello');
  });

  test('a refused credential reads as logged out', async ({ host, bot, model }) => {
    expect(await bot.say(model.on('go', { status: 401 }))).toMatchObject({
      state: 'error',
      problem: expect.stringContaining('not logged in'),
    });
    expect((await host.run(['send', BOT, 'go', '--wait'])).status).toBe(1);
  });

  test('a crashed worker keeps its partial answer and offers Continue', async ({ chat, host, model }) => {
    await send(chat, model.on('go', slowly(30)));
    await expect(answers(chat)).toContainText('word5');
    process.kill(host.workers()[0], 'SIGKILL');
    await expect(problem(chat)).toContainText('stopped unexpectedly');
    await expect(answers(chat)).toContainText('word5');
    await button(problem(chat), 'Continue').click();
    await expect(answers(chat).last()).toContainText('echo: Continue');
  });

  test('after a crash of the host, leftovers end and the turn is marked', async ({ chat, host, bot, model, move }) => {
    const [command, [worker]] = [await longCommand(bot, model, move), host.workers()];
    await host.stop('SIGKILL');
    await expect(chat.getByRole('status')).toContainText('cannot be reached');
    await host.start();
    expect([worker, command].filter((pid) => host.owns(pid))).toEqual([]);
    await expect(problem(chat)).toContainText('the host stopped during this turn');
    await expect(button(problem(chat), 'Continue')).toBeVisible();
  });

  test('a crash of the host keeps streamed text and expires open cards', async ({ chat, host, bot, model, move }) => {
    const streaming = await bot.post(model.on('stream', slowly(30)));
    const asking = await bot.say(model.on('ask', move.write('a.md', 'x\n')), '--new');
    await chat.goto(`${host.url}/b/${bot.id}/${streaming.session}`);
    await expect(answers(chat)).toContainText('word50');
    await chat.goto(`${host.url}/b/${bot.id}/${asking.session}`);
    await expect(card(chat)).toBeVisible();
    await host.stop('SIGKILL');
    await host.start();
    await expect(talk(chat)).toContainText('Expired unanswered · a.md');
    await expect(card(chat)).toHaveCount(0);
    expect((await bot.settled(streaming.session)).text).toContain('word10 ');
    expect(bot.read('a.md')).toBeUndefined();
  });

  test('a message in doubt is never sent again by itself', async ({ chat, host, model }) => {
    await send(chat, model.on('once', { sleep: 60_000 }));
    await expect.poll(() => model.prompts).toHaveLength(1);
    await host.stop('SIGKILL');
    await host.start();
    await expect(problem(chat)).toContainText('may not have read your last message');
    await idle(chat);
    expect(model.prompts).toHaveLength(1);
    model.on('once', { text: 'now' });
    await button(problem(chat), 'Send again').click();
    await expect(answers(chat)).toHaveText('now');
  });

  test('a planned stop lets a running turn finish', async ({ host, bot, model }) => {
    const { session } = await bot.post(model.on('go', slowly(2)));
    await expect.poll(() => model.prompts).toHaveLength(1);
    await host.stop();
    await host.start();
    expect(await bot.settled(session)).toMatchObject({ state: 'done', text: expect.stringContaining('word39') });
  });

  test.describe(() => {
    test.use({ limits: 'stop_wait_seconds = 1' });

    test('a planned stop that runs out of time acts as a crash, and holds what was queued', async ({
      chat,
      host,
      bot,
      model,
    }) => {
      await send(chat, model.on('go', slowly(60)));
      await expect(answers(chat)).toContainText('word1');
      await bot.post('queued');
      await host.stop();
      expect(host.workers()).toEqual([]);
      await host.start();
      await expect(chat.locator('.waiting')).toContainText('Kept, not sent');
      await button(problem(chat), 'Continue').click();
      await expect(answers(chat)).toHaveText([/word15/, /Continue/, 'echo: queued']);
    });
  });

  test('Stop settles, ends leftover commands, and the session goes on', async ({ chat, host, bot, model, move }) => {
    const command = await longCommand(bot, model, move);
    expect(host.owns(command)).toBe(true);
    await button(chat, 'Stop').click();
    await expect(talk(chat)).toContainText('Stopped');
    await expect.poll(() => host.owns(command)).toBe(false);
    expect((await bot.say('next')).text).toBe('echo: next');
  });

  test('Stop settles when the worker hangs', async ({ host, bot, model }) => {
    const { session } = await bot.post(model.on('go', slowly(30)));
    await expect.poll(() => model.prompts).toHaveLength(1);
    process.kill(host.workers()[0], 'SIGSTOP');
    expect((await host.cli('interrupt', session)).state).toBe('idle');
    await expect.poll(() => host.workers()).toEqual([]);
  });

  test('a conversation that the CLI has lost goes on from a recap', async ({ host, bot, model }) => {
    const secret = join(host.root, 'secret.txt');
    writeFileSync(secret, 'NOT-FOR-THE-MODEL');
    const { session } = await bot.say(model.on('기억해 줘', { text: `See @${secret} later` }));
    await host.stop();
    for (const folder of ['.claude/projects', '.codex/sessions'])
      rmSync(join(host.home, folder), { recursive: true, force: true });
    await host.start();
    expect(await bot.say('still there?')).toMatchObject({ session, text: 'echo: still there?' });
    expect(model.requests.at(-1)).toContain('기억해 줘');
    expect(model.requests.at(-1)).not.toContain('NOT-FOR-THE-MODEL');
  });

  test('a moved folder keeps its bot and its conversation', async ({ host, bot, model, move }) => {
    const { session } = await bot.say('before the move');
    renameSync(join(host.vault, BOT), join(host.vault, '3. Area/재무'));
    await expect
      .poll(() => host.cli('bots'))
      .toContainEqual(expect.objectContaining({ id: bot.id, path: '3. Area/재무' }));
    expect(
      await host.cli('send', '3. Area/재무', model.on('write', move.write('a.md', 'x\n')), '--wait', '--mode', 'all'),
    ).toMatchObject({ session, state: 'done' });
    expect(model.requests.at(-1)).toContain('before the move');
    expect(host.read('3. Area/재무/a.md')).toBe('x\n');
  });

  test('a dropped model stream leaves no doubled text', async ({ host, bot, model }) => {
    const { session } = await bot.say(model.on('go', { text: 'first second', drop: true, times: 1 }));
    expect((await host.cli('log', session)).map(({ text }) => text)).toEqual(['go', 'first second']);
  });

  test('a plan limit shows its reset time and can continue then', async ({ chat, host, model, move, agent }) => {
    const subscription = {
      ANTHROPIC_BASE_URL: model.url,
      CLAUDE_CODE_OAUTH_TOKEN: 'not-a-real-token',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
    host.configure({ agents: [agent], env: { claude: subscription } });
    await send(chat, model.on('go', move.usageLimit(Math.round(Date.now() / 1000) + 10), { text: 'back' }));
    await expect(problem(chat)).toContainText(/usage limit.*It resets at \d/);
    await button(problem(chat), 'Continue then').click();
    await expect(chat.locator('.waiting')).toContainText('Goes out at');
    await expect(answers(chat)).toHaveText('back');
  });

  test('retries show in the progress line, and Stop ends them', async ({ chat, model }) => {
    await send(chat, model.on('go', { status: 500 }));
    await expect(chat.locator('.progress')).toContainText(/retrying · attempt \d/);
    await button(chat, 'Stop').click();
    await idle(chat);
  });

  test.describe(() => {
    test.use({ limits: 'sleep_after_seconds = 1' });

    test('an idle worker sleeps and resumes, but never with a card open', async ({ host, bot, model, move }) => {
      const asking = await bot.say(model.on('ask', move.write('a.md', 'x\n')));
      const [waiting] = host.workers();
      const { session } = await bot.say('remember me', '--new');
      await expect.poll(() => host.workers()).toEqual([waiting]);
      expect(await bot.answer('allow')).toMatchObject({ session: asking.session, state: 'done' });
      expect((await bot.say('awake?')).session).toBe(session);
      expect(model.requests.at(-1)).toContain('remember me');
    });
  });
});

test('a CLI that dies at once shows its last words without secrets', async ({ host, bot }) => {
  const program = join(host.root, 'broken');
  writeFileSync(program, '#!/bin/sh\necho "bad install $KEY" >&2\nexit 3\n', { mode: 0o755 });
  writeFileSync(
    join(host.data, 'config.toml'),
    `[agents.claude]\ncommand = "${program}"\nenv = { KEY = "a-very-secret-value" }`,
  );
  const { session, problem } = await bot.say('hello');
  expect(problem).toMatch(/exit status: 3\nbad install •••/);
  expect((await host.cli('log', session)).at(-1)).toEqual({ role: 'user', text: 'hello' });
});

test('a vault that goes away stops work and loses nothing', async ({ chat, host, bot }) => {
  await bot.say('hello');
  const list = readFileSync(join(host.vault, '.folderbot/bots.yml'), 'utf8');
  await host.stop();
  renameSync(host.vault, `${host.vault}.away`);
  await host.start();
  await expect(chat.getByRole('status')).toContainText('is missing or empty');
  await expect(answers(chat)).toHaveText('echo: hello');
  await send(chat, 'are you there?');
  await expect(problem(chat)).toContainText('folder is missing');

  renameSync(`${host.vault}.away`, host.vault);
  await expect(chat.getByRole('status')).toHaveText('');
  await button(problem(chat), 'Try again').click();
  await expect(answers(chat).last()).toHaveText('echo: are you there?');
  expect(host.read('.folderbot/bots.yml')).toBe(list);
});

test('a held message does not hide the answer to a later one', async ({ host, bot }) => {
  host.configure({ agents: [] });
  expect((await bot.say('held')).state).toBe('error');
  host.configure({});
  expect((await bot.say('later')).text).toBe('echo: later');
});

test('a retried message counts once, even after its attachment has moved', async ({ host, bot }) => {
  bot.write('photo.txt', 'x');
  const outgoing = {
    to: { bot: bot.id, target: 'New' },
    message: { id: 'once', text: 'file this', attachments: [`${BOT}/photo.txt`] },
  };
  const session = await host.call('send', { outgoing });
  rmSync(join(host.vault, BOT, 'photo.txt'));
  expect(await host.call('send', { outgoing })).toBe(session);
});

test('moving a folder stops its turn, which would go on writing to the old place', async ({ chat, host, model }) => {
  await send(chat, model.on('go', slowly(60)));
  await expect(answers(chat)).toContainText('word1');
  renameSync(join(host.vault, BOT), join(host.vault, '3. Area/재무'));
  await expect(chat.locator('.who')).toHaveText('재무');
  await button(problem(chat), 'Continue').click();
  await expect(answers(chat).last()).toContainText('echo: Continue');
});

test('an empty mount point is not taken for an emptied vault', async ({ host, bot }) => {
  await host.stop();
  renameSync(host.vault, `${host.vault}.away`);
  host.write({ '.DS_Store': '' });
  await host.start();
  expect((await host.cli('status')).problems).toEqual([expect.stringContaining('missing or empty')]);
  expect(await host.cli('bots')).toContainEqual(expect.objectContaining({ id: bot.id, missing: true }));
});

test('while the database cannot be written, work stops; afterwards what was acknowledged goes out', async ({
  host,
  bot,
  model,
}) => {
  test.skip(process.platform !== 'linux', 'prlimit is a Linux tool');
  const limitFileSize = (bytes) => execFileSync('prlimit', [`--pid=${host.process.pid}`, `--fsize=${bytes}:unlimited`]);
  // The CLI takes a second to start, so the message is stored and not yet delivered.
  const slowStart = join(host.root, 'slow-start');
  writeFileSync(slowStart, `#!/bin/sh\nsleep 1\nexec ${programOf('claude')} "$@"\n`, { mode: 0o755 });
  const config = join(host.data, 'config.toml');
  writeFileSync(config, readFileSync(config, 'utf8').replace(programOf('claude'), slowStart));
  const { session } = await bot.post('kept');
  await expect.poll(() => host.workers()).toHaveLength(1);
  await host.cli('status');
  limitFileSize(4096);
  await expect.poll(async () => (await host.run(['status'])).stdout).toContain('database failed');
  expect((await host.run(['send', BOT, 'refused'])).stderr).toContain('database failed');
  limitFileSize('unlimited');
  await expect.poll(() => model.prompts).toEqual(['kept']);
  expect((await bot.settled(session)).text).toBe('echo: kept');
});
