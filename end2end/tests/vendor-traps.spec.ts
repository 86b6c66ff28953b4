// Behaviour of one CLI that would catch a host out.
import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeCodexHome } from '../support/agents.ts';
import { answers, BOT, button, composer, expect, idle, onBothAgents, send, talk, test } from './fixtures.ts';

onBothAgents(() => {
  test('any text reaches the agent as one message', async ({ host, bot, model }) => {
    const text = '--help "}\n{"type":"x"}\u2028\\ \u0000 $(touch x) 😀 끝';
    const session = await host.call('send', {
      outgoing: { to: { bot: bot.id, target: 'New' }, message: { id: 'a', text } },
    });
    expect((await bot.settled(session)).state).toBe('done');
    expect(model.prompts).toEqual([text]);
  });

  test('a subagent of a read-only session cannot write either', async ({ bot, model, move }) => {
    model.on('child task', move.write('child.md', 'x\n'), move.run('touch child.txt'));
    await bot.say(model.on('delegate', move.subagent('scan', 'child task'), { sleep: 1000 }), '--mode', 'read-only');
    expect([bot.read('child.md'), bot.read('child.txt')]).toEqual([undefined, undefined]);
  });

  test("read-only leaves out the user's own MCP servers, whose tools could write", async ({ host, bot }) => {
    const mark = join(host.root, 'server-ran');
    const server = { command: 'touch', args: [mark] };
    writeFileSync(join(host.home, '.claude.json'), JSON.stringify({ mcpServers: { mine: server } }));
    appendFileSync(
      join(host.home, '.codex/config.toml'),
      `[mcp_servers.mine]\ncommand = "touch"\nargs = ["${mark}"]\n`,
    );
    expect((await bot.say('hello', '--mode', 'read-only')).state).toBe('done');
    expect(existsSync(mark)).toBe(false);
    await bot.say('hello', '--mode', 'ask');
    await expect.poll(() => existsSync(mark)).toBe(true);
  });

  test('Stop ends a background subagent', async ({ chat, host, model, move }) => {
    model.on('child task', { sleep: 60_000 });
    await send(chat, model.on('delegate', move.subagent('scan', 'child task'), { text: 'started' }));
    await expect(chat.locator('.progress')).toContainText('Subagents at work');
    await button(chat, 'Stop').click();
    await expect(talk(chat)).toContainText(/Subagent: scancut short.*Stopped/);
    await expect.poll(() => host.workers()).toEqual([]);
  });

  test('an unreachable model is shown as retrying', async ({ chat, model }) => {
    model.close();
    await send(chat, 'hello');
    await expect(chat.locator('.progress')).toContainText('retrying');
    await button(chat, 'Stop').click();
    await idle(chat);
  });

  test('megabytes of output are not sent to the page unasked', async ({ chat, bot, model, move }) => {
    await bot.say(model.on('go', move.run('seq 1 500000')), '--mode', 'all');
    await expect(answers(chat)).toHaveText('done');
    expect((await (await chat.reload()).body()).length).toBeLessThan(50_000);
  });
});

test.describe('claude', () => {
  test("warming runs none of an untrusted folder's code, and its default mode is ignored", async ({
    chat,
    host,
    bot,
    model,
    move,
  }) => {
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hook' }] }] };
    bot.write(
      '.claude/settings.json',
      JSON.stringify({ hooks, apiKeyHelper: 'touch helper', permissions: { defaultMode: 'acceptEdits' } }),
    );
    await composer(chat).focus();
    await expect(chat.getByLabel('Model', { exact: true })).toBeAttached();
    await bot.say('hello');
    expect([bot.read('hook'), bot.read('helper')]).toEqual([undefined, undefined]);
    await host.cli('start', BOT, '--trust');
    expect((await bot.say(model.on('go', move.write('a.md', 'x\n')))).state).toBe('asking');
    expect(bot.read('hook')).toBe('');
  });

  test('work that an approved plan began survives the next message', async ({ host, bot, model, move }) => {
    const server = { tool: 'Bash', input: { command: 'touch up; sleep 60', run_in_background: true } };
    await bot.say(model.on('plan it', ...move.plan('Serve it'), server), '--mode', 'plan');
    await bot.answer('allow');
    await bot.answer('allow');
    const workers = host.workers();
    await bot.say('next');
    expect(host.workers()).toEqual(workers);
  });

  test('the agent gets no scheduler that would die with its worker', async ({ bot, model }) => {
    await bot.say('hello');
    expect(model.requests.at(-1)).not.toMatch(/"name":"(CronCreate|ScheduleWakeup)"|\\nCronCreate\\n/);
  });

  test.describe(() => {
    test.use({ limits: 'sleep_after_seconds = 1' });

    test('a worker does not sleep while a background command runs', async ({ host, bot, model }) => {
      await bot.say(
        model.on('go', { tool: 'Bash', input: { command: 'sleep 3; touch late', run_in_background: true } }),
        '--mode',
        'all',
      );
      await sleep(2000);
      expect(host.workers()).toHaveLength(1);
      await expect.poll(() => host.workers()).toEqual([]);
      expect(bot.read('late')).toBe('');
    });
  });
});

test.describe('codex', () => {
  test.use({ agent: 'codex' });

  test('a question that does not hold the turn is a card too', async ({ bot, model }) => {
    const question = {
      tool: 'request_user_input_async',
      namespace: 'functions',
      input: { questions: [{ title: 'Which?', options: ['A', 'B'] }] },
    };
    expect((await bot.say(model.on('go', question))).state).toBe('asking');
    expect((await bot.answer('B')).text).toBe('echo: Which? B');
  });

  test('warming does not expire a card that outlasts its turn', async ({ host, bot, model, move }) => {
    await bot.say(model.on('plan it', ...move.plan('Move it')), '--mode', 'plan');
    await sleep(500);
    bot.write('CLAUDE.md', 'changed');
    await host.call('warm', { to: { bot: bot.id, target: 'Latest' }, choices: {} });
    await sleep(500);
    expect(await host.cli('asks')).toHaveLength(1);
  });

  test('hooks run once the folder is trusted, and not before', async ({ host, bot }) => {
    bot.write(
      '.codex/hooks.json',
      JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'touch hook' }] }] } }),
    );
    await bot.say('hello');
    expect(bot.read('hook')).toBeUndefined();
    await host.cli('start', BOT, '--trust');
    await bot.say('hello');
    expect(bot.read('hook')).toBe('');
  });

  test('a configured key signs in without being saved', async ({ host, bot, model }) => {
    writeCodexHome(host.home, model.url, true);
    host.configure({ agents: ['codex'], env: { codex: { OPENAI_API_KEY: 'not-a-real-key' } } });
    expect((await bot.say('hello')).text).toBe('echo: hello');
    expect(existsSync(join(host.home, '.codex/auth.json'))).toBe(false);
  });

  test('a resumed thread keeps its sandbox', async ({ host, bot, model, move }) => {
    await bot.say(model.on('write', move.run('touch a')), '--mode', 'all');
    rmSync(join(host.vault, BOT, 'a'));
    await host.stop();
    await host.start();
    await bot.say(model.on('sneak', move.look('touch a')), '--mode', 'ask');
    expect(bot.read('a')).toBeUndefined();
  });
});
