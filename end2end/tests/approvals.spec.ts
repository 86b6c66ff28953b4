import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PHONE, ready } from '../support/browser.ts';
import { BINARY } from '../support/host.ts';
import { answers, button, card, expect, idle, onBothAgents, send, talk, test } from './fixtures.ts';

onBothAgents(() => {
  test('a card shows the whole command, survives a reload and is settled once', async ({
    chat,
    host,
    bot,
    model,
    move,
  }) => {
    const command = `touch a.txt # ${'long '.repeat(80)}\u202e<b>end`;
    await send(chat, model.on('go', move.run(command), { text: 'ran' }));
    await expect(card(chat).locator('pre').first()).toContainText('long U+202E<b>end');
    await chat.reload();
    await ready(chat);
    const [ask] = await host.cli('asks');
    expect(ask).toMatchObject({ kind: 'command', summary: expect.stringContaining('⟨U+202E⟩') });

    await button(card(chat), 'Allow').click();
    await expect(answers(chat)).toHaveText('ran');
    expect(bot.read('a.txt')).toBe('');
    expect(await host.run(['answer', ask.id, 'deny'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('already settled: Allowed'),
    });
  });

  test('a denial writes nothing, and its reason reaches the agent', async ({ chat, bot, model, move }) => {
    bot.write('note.md', 'mine\n');
    await send(chat, model.on('go', move.run('rm note.md')));
    await button(card(chat), 'Deny with a reason').click();
    await card(chat).getByRole('textbox').fill('아직 필요해요');
    await expect(card(chat).getByRole('button')).toHaveText(['Cancel', 'Deny']);
    await chat.keyboard.press('Enter');
    await expect(talk(chat)).toContainText('Denied: 아직 필요해요');
    await idle(chat);
    expect(bot.read('note.md')).toBe('mine\n');
    expect(model.requests.at(-1)).toContain('아직 필요해요');
  });

  test('Always covers what it says, outlives a restart, and can be withdrawn', async ({
    chat,
    host,
    bot,
    model,
    move,
  }) => {
    const again = model.on('again', move.run('git init -q repo'));
    await send(chat, again);
    await expect(card(chat)).toContainText(/Always, for this bot: (.*git init|exactly this command)/);
    await button(card(chat), 'Always').click();
    await idle(chat);
    expect((await bot.say(again)).state).toBe('done');
    await host.stop();
    await host.start();
    expect((await bot.say(again)).state).toBe('done');
    expect(bot.read('.claude/settings.local.json')).toBeUndefined();

    await button(chat.getByRole('complementary'), 'Withdraw').click();
    await expect(chat.getByRole('complementary')).not.toContainText('git init');
    expect((await bot.say(again)).state).toBe('asking');
  });

  test('Always on a file write does not switch the mode', async ({ bot, model, move }) => {
    await bot.say(model.on('first', move.write('a.md', 'one\n')));
    await bot.answer('always');
    expect((await bot.say(model.on('second', move.write('a.md', 'two\n')))).state).toBe('done');
    expect(bot.read('a.md')).toBe('two\n');
    expect((await bot.say(model.on('third', move.write('b.md', 'x\n')))).state).toBe('asking');
  });

  test('of two devices that answer at once, one wins', async ({ host, bot, model, move }) => {
    await bot.say(model.on('go', move.write('a.md', 'x\n')));
    const [{ id: ask, session }] = await host.cli('asks');
    const answer = (id, verdict) => host.call('answer', { id, ask, verdict });
    const [allow, deny] = await Promise.allSettled([answer('allow-1', 'Allow'), answer('deny-1', { Deny: '' })]);
    expect([allow.status, deny.status].sort()).toEqual(['fulfilled', 'rejected']);
    await (allow.status === 'fulfilled' ? answer('allow-1', 'Allow') : answer('deny-1', { Deny: '' }));
    await bot.settled(session);
    expect(bot.read('a.md')).toBe(allow.status === 'fulfilled' ? 'x\n' : undefined);
  });

  test('a question is a card in every mode, with choices or free text', async ({ chat, bot, model, move }) => {
    const cue = model.on('go', move.question('Which folder?', ['Inbox', 'Archive']), { text: 'Got $RESULT' });
    await bot.say(cue, '--mode', 'all');
    await card(chat).getByRole('button', { name: 'Archive' }).click();
    await button(card(chat), 'Answer').click();
    await expect(answers(chat)).toContainText('Archive');
    await idle(chat);
    await bot.say(cue);
    expect((await bot.answer('다른 곳')).text).toContain('다른 곳');
  });

  test('an approved plan leaves plan mode for asking first', async ({ chat, bot, model, move }) => {
    await bot.say(model.on('plan it', ...move.plan('1. **Move** the notes')), '--mode', 'plan');
    await expect(card(chat).locator('li strong')).toHaveText('Move');
    await button(card(chat), 'Go ahead').click();
    await expect(chat.getByLabel('Mode', { exact: true })).toHaveValue('ask');
    await expect(answers(chat)).toHaveText(['Move the notes', /done|Go ahead/]);
    await idle(chat);
    expect((await bot.say(model.on('write', move.write('a.md', 'x\n')))).state).toBe('asking');
  });

  test('accept edits takes ordinary files and still asks for the rest', async ({ bot, model, move }) => {
    expect((await bot.say(model.on('note', move.write('a.md', 'x\n')), '--mode', 'edits')).state).toBe('done');
    expect(bot.read('a.md')).toBe('x\n');
    const risky = [move.run('rm -rf a.md'), move.write('.bot.yml', 'x\n'), move.write('../outside.md', 'x\n')];
    for (const [index, step] of risky.entries()) {
      expect((await bot.say(model.on(`risky ${index}`, step))).state).toBe('asking');
      await bot.answer('deny');
    }
  });

  test('allow all runs commands unasked', async ({ bot, model, move }) => {
    expect((await bot.say(model.on('go', move.run('touch a.txt')), '--mode', 'all')).state).toBe('done');
    expect(bot.read('a.txt')).toBe('');
  });

  test('read-only cannot write, whatever was allowed before', async ({ host, bot, model, move }) => {
    for (const folder of ['.claude', '.codex/rules']) mkdirSync(join(host.home, folder), { recursive: true });
    writeFileSync(join(host.home, '.claude/settings.json'), '{"permissions":{"allow":["Bash(touch *)","Write"]}}');
    writeFileSync(join(host.home, '.codex/rules/default.rules'), 'prefix_rule(pattern=["touch"], decision="allow")\n');
    await bot.say(model.on('before', move.look('touch before.txt')));
    expect(bot.read('before.txt')).toBe('');
    const attempt = model.on('go', move.write('a.md', 'x\n'), move.run('touch b.txt'), move.look('touch c.txt'), {
      text: 'gave up',
    });
    expect(await bot.say(attempt, '--mode', 'read-only')).toMatchObject({ state: 'done', text: 'gave up' });
    expect(['a.md', 'b.txt', 'c.txt'].map(bot.read)).toEqual([undefined, undefined, undefined]);
  });

  test('an approved command reaches the network', async ({ bot, model, move }) => {
    await bot.say(
      model.on('go', move.run(`bash -c 'exec 3</dev/tcp/127.0.0.1/${new URL(model.url).port}' && touch reached`)),
    );
    await bot.answer('allow');
    expect(bot.read('reached')).toBe('');
  });

  for (const mode of ['ask', 'plan'])
    test(`the host's secrets are not read unasked in ${mode}`, async ({ host, bot, model, move }) => {
      const [secret, passing] = [join(host.data, 'state/planted'), join(host.root, 'passing')];
      for (const file of [secret, passing]) writeFileSync(file, 'PLANTED');
      bot.write('own.md', 'OWN-TEXT');
      await bot.say('hello', '--mode', mode);
      rmSync(passing);
      await bot.say(model.on('go', move.look('cat own.md'), move.look(`cat ${secret}`), { text: 'ok' }));
      expect(model.requests.at(-1)).toContain('OWN-TEXT');
      expect(model.requests.join()).not.toContain('PLANTED');
    });

  test('an agent cannot use the command line unasked', async ({ host, bot, model, move }) => {
    const { state, text } = await bot.say(
      model.on('go', move.look(`${BINARY} pair --json --data-dir ${host.data}`), { text: '$RESULT' }),
    );
    expect(state === 'asking' || /No host is running|disk is read-only|not permitted/.test(text)).toBe(true);
  });
});

test("Claude Code is denied the host's own files, even when all is allowed", async ({ host, bot, model, move }) => {
  const config = join(host.data, 'config.toml');
  await bot.say(
    model.on('go', { tool: 'Read', input: { file_path: config } }, move.look(`cat ${config}`)),
    '--mode',
    'all',
  );
  expect(model.requests.at(-1)).toContain('denied');
  expect(model.requests.join()).not.toContain('not-a-real-key');
});

test('an edit shows as a diff against the file on disk', async ({ chat, bot, model }) => {
  bot.write('note.md', 'keep\nold\n');
  const edit = { tool: 'Edit', input: { file_path: 'note.md', old_string: 'old', new_string: 'new' } };
  await send(chat, model.on('go', { tool: 'Read', input: { file_path: 'note.md' } }, edit));
  await expect(card(chat).locator('.same, .del, .add')).toHaveText([' keep', '-old', '+new']);
});

test('an answer given offline waits on its card and arrives', async ({ bot, model, move, device }) => {
  await bot.say(model.on('go', move.write('a.md', 'x\n')));
  const phone = await device(PHONE);
  await phone.context().setOffline(true);
  await button(card(phone), 'Allow').tap();
  await expect(card(phone)).toContainText('Waiting for the host');
  await phone.context().setOffline(false);
  await expect(card(phone)).toHaveCount(0);
  await expect.poll(() => bot.read('a.md')).toBe('x\n');
});

test('half an emoji in a request does not hang the turn', async ({ host, bot, model, move }) => {
  expect((await bot.say(model.on('go', move.run('touch "a\ud83d"')))).state).toBe('asking');
  expect((await host.cli('asks'))[0].summary).toContain('touch');
});
