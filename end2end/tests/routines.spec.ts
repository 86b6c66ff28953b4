import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BOT, button, expect, onBothAgents, send, slowly, talk } from './fixtures.ts';
import { botRow, lastAnswer, test } from './organising.ts';

const file = (prompt, more = '', cron = '0 7 1 1 *') =>
  `# my bot\nroutines:\n  # every year\n  - name: 아침\n    cron: "${cron}" # early\n    prompt: ${prompt}\n${more}`;
const dialog = (page) => page.getByRole('dialog');

async function install(host, ...parts) {
  host.write({ [`${BOT}/.bot.yml`]: file(...parts) });
  await host.cli('routines', BOT, 'confirm', '아침');
}
const run = (host, ...options) => host.cli('routines', BOT, 'run', '아침', ...options);

onBothAgents(() => {
  test('a default routine reads the references, cannot write, and reports in the conversation', async ({
    chat,
    host,
    bot,
    model,
    move,
    agent,
  }) => {
    host.write({ '4. Resources/rates.md': 'RATE-IS-7' });
    await host.cli('routines', BOT);
    const rates = join(host.vault, '4. Resources/rates.md');
    const read = agent === 'claude' ? { tool: 'Read', input: { file_path: rates } } : move.look(`cat '${rates}'`);
    const attempts = [
      move.write('x.md', 'x'),
      move.run('touch y.md'),
      move.look('touch z.md'),
      move.call('todo_add', { text: 'w' }),
    ];
    await bot.say(model.on('look it up', read, { text: '$RESULT' }), '--mode', 'edits');
    await expect(lastAnswer(chat)).toContainText('RATE-IS-7');
    const todos = bot.read('todo.md');
    await install(host, model.on('morning check', ...attempts, read, { text: 'found: $RESULT' }));
    expect(await run(host, '--wait')).toMatchObject({ state: 'done' });
    expect(['x.md', 'y.md', 'z.md', 'todo.md'].map(bot.read)).toEqual([undefined, undefined, undefined, todos]);
    expect(model.requests.at(-1)).not.toContain('look it up');
    await expect(talk(chat).locator('.ran')).toContainText(/Routine: 아침 · Done.*RATE-IS-7/s);

    await send(chat, 'and so?');
    await expect(lastAnswer(chat)).toHaveText('echo: and so?');
    expect(model.prompts.at(-1)).toContain('found:');
    await install(host, 'morning check', '    approve: edits\n');
    model.on('morning check', move.write('x.md', 'x'));
    await run(host, '--wait');
    expect(bot.read('x.md')).toContain('x');
  });

  test.describe(() => {
    test.use({ limits: 'unattended_seconds = 8\nunattended_steps = 3\nunattended_tokens = 50000' });

    test('a run stops at its limits, and three failures pause the routine', async ({ chat, host, model, move }) => {
      await install(host, 'go on');
      const look = move.call('vault_tree');
      for (const [limit, ...steps] of [
        ['steps', look, look, look, look, look, slowly(3)],
        ['tokens', { ...look, tokens: 60000 }, slowly(3)],
        ['seconds', slowly(30)],
      ]) {
        model.on('go on', ...steps);
        expect(await run(host, '--wait')).toMatchObject({ problem: expect.stringContaining(`unattended_${limit}`) });
      }
      expect(await host.cli('routines', BOT)).toMatchObject([{ state: 'failing' }]);
      await expect(chat.locator('.bar')).toContainText('failed three times');
      expect(await host.cli('routines', BOT, 'resume', '아침')).toMatchObject([{ state: 'scheduled' }]);
    });
  });

  test('a repo bot works in its checkout once that is trusted, and keeps its own folder', async ({
    host,
    bot,
    model,
    move,
  }) => {
    const repo = join(host.home, 'dev/app');
    mkdirSync(repo, { recursive: true });
    writeFileSync(join(repo, 'CLAUDE.md'), 'REPO-RULE');
    bot.write('CLAUDE.md', 'FOLDER-RULE');
    bot.write('.bot.yml', 'repo: ~/dev/app\n');
    expect(await host.cli('start', BOT)).toMatchObject({ trusted: false });
    await bot.say(model.on('write', move.write('out.md', 'x\n')), '--mode', 'edits');
    expect(bot.read('out.md')).toBe('x\n');

    await host.cli('start', BOT, '--trust');
    model.on('write', move.write('out.md', 'y\n'), move.write(join(host.vault, BOT, 'note.md'), 'z\n'));
    expect(await bot.say('write', '--new', '--mode', 'edits')).toMatchObject({ state: 'done' });
    expect([readFileSync(join(repo, 'out.md'), 'utf8'), bot.read('note.md')]).toEqual(['y\n', 'z\n']);
    for (const rule of ['REPO-RULE', 'FOLDER-RULE']) expect(model.requests.at(-1).split(rule)).toHaveLength(2);

    bot.write('.bot.yml', 'repo: ~/dev/gone\n');
    await expect.poll(async () => (await host.cli('status')).problems).toEqual([expect.stringContaining('line 1')]);
    expect((await bot.say('hi')).problem).toContain('~/dev/gone');
  });
});

test('a routine from disk waits for a person, and again when it widens', async ({ chat, host, bot }) => {
  const state = async () => (await host.cli('routines', BOT))[0].state;
  bot.write('.bot.yml', file('tidy', '    approve: edits\n'));
  await expect(botRow(chat, '회계')).toContainText('waits for your confirmation');
  expect((await host.run(['routines', BOT, 'run', '아침'])).stderr).toContain('confirm');
  await button(chat, 'Review').click();
  await expect(dialog(chat).getByLabel('What to do')).toHaveValue('tidy');
  bot.write('.bot.yml', file('tidy', '    approve: all\n'));
  await button(chat, 'Confirm').click();
  await expect(dialog(chat).getByRole('alert')).toContainText('changed');
  bot.write('.bot.yml', file('tidy', '    approve: edits\n'));
  await button(chat, 'Confirm').click();
  await expect.poll(state).toBe('scheduled');

  for (const [text, expected] of [
    [file('tidy', '    approve: all\n'), 'unconfirmed'],
    [file('delete everything', '    approve: edits\n'), 'unconfirmed'],
    [file('tidy', '    approve: ask\n'), 'scheduled'],
    [file('tidy', '    approve: edits\n'), 'unconfirmed'],
    [file('other words'), 'scheduled'],
  ]) {
    bot.write('.bot.yml', text);
    expect(await state()).toBe(expected);
  }
  bot.write('.bot.yml', file('other words', '', '0 25 * * *'));
  await expect(chat.getByRole('status')).toContainText(`${BOT}/.bot.yml, line 5`);
  await host.stop();
  await host.start();
  expect(await host.cli('routines', BOT)).toMatchObject([{ cron: '0 7 1 1 *', state: 'scheduled' }]);
});

test('the clock starts a run, and the next slot does not overlap it', async ({ host, bot, model }) => {
  test.setTimeout(180_000);
  await install(host, model.on('tick', { sleep: 100_000, text: 'tock' }), '', '* * * * *');
  const outcomes = async () => (await host.cli('routines', BOT))[0].history.map(({ outcome }) => outcome);
  await expect.poll(outcomes, { timeout: 130_000, intervals: [2000] }).toEqual(['overlapped', 'running']);
  expect(model.prompts).toHaveLength(1);
  await host.stop('SIGKILL');
  await host.start();
  expect(await outcomes()).toEqual(['overlapped', 'failed']);
  expect((await bot.say('hi')).text).toBe('echo: hi');
});

test('a sentence fills the form, and only Save writes the file', async ({ chat, host, bot }) => {
  bot.write('.bot.yml', file('old'));
  await bot.say('매주 월요일 아침 8시에 한 주 계획 세워 줘');
  await button(chat, 'Make this a routine').click();
  await expect(dialog(chat).getByLabel(/^Schedule/)).toHaveValue('0 8 * * 1');
  await expect(dialog(chat).getByLabel('What to do')).toHaveValue('한 주 계획 세워 줘');
  await dialog(chat)
    .getByLabel(/^Say it/)
    .fill('whenever you like, tidy up');
  await button(chat, 'Fill in').click();
  await expect(dialog(chat)).toContainText('No schedule was found');
  await dialog(chat)
    .getByLabel(/^Say it/)
    .fill('weekdays at 7pm, sum up the day');
  await button(chat, 'Fill in').click();
  await expect(dialog(chat).getByLabel(/^Schedule/)).toHaveValue('0 19 * * 1-5');
  await dialog(chat).getByLabel('Time zone').fill('Asia/Seoul');
  await expect(dialog(chat).locator('.next-runs')).toContainText('Asia/Seoul');
  expect(bot.read('.bot.yml')).toBe(file('old'));
  await button(chat, 'Save').click();
  await expect(dialog(chat)).toBeHidden();
  expect(bot.read('.bot.yml')).toContain(`${file('old')}  - name: "sum up the day"\n`);
  expect(await host.cli('routines', BOT)).toMatchObject([
    { state: 'unconfirmed' },
    { state: 'scheduled', approve: 'read-only', next: expect.stringContaining('T19:00:00+09:00') },
  ]);

  await chat.getByRole('button', { name: /^sum up the day/ }).click();
  await button(chat, 'Run now').click();
  await expect(dialog(chat).locator('.run')).toContainText('Done');
  await button(chat, 'Pause').click();
  await expect(button(chat, 'Resume')).toBeVisible();
  await button(dialog(chat), 'Delete').click();
  await expect.poll(() => bot.read('.bot.yml')).toBe(file('old'));
  await button(chat.getByRole('alert'), 'Undo').click();
  await expect.poll(() => bot.read('.bot.yml')).toContain('sum up the day');
});

test('the morning starter proposes, and the orchestrator sets a routine with one ask', async ({
  office,
  host,
  model,
  move,
  direct,
  settle,
}) => {
  host.write({ '1. Inbox/a.md': '', '1. Inbox/b.md': '' });
  await office.getByRole('button', { name: /^Morning Inbox triage/ }).click();
  await button(office, 'Save').click();
  await expect.poll(() => host.read('.claude/routines.yml')).toContain('0 8 * * *');
  const rows = ['a', 'b'].map((name) => ({ from: `1. Inbox/${name}.md`, folder: '3. Area' }));
  model.on('If anything is there', move.call('inbox_propose', { rows }));
  await host.cli('routines', '.', 'run', 'Morning Inbox triage');
  await settle('2');
  expect([host.read('1. Inbox/a.md'), host.read('3. Area/b.md')]).toEqual(['', '']);

  await direct(move.call('routine_set', { name: 'Morning Inbox triage', approve: 'ask' }));
  expect((await settle('allow')).ask.summary).toMatch(/0 8 \* \* \* · approve: ask ⏎ Look at the Inbox/);
  expect(await host.cli('routines', '.')).toMatchObject([
    { approve: 'ask', state: 'scheduled', history: [{ outcome: 'done' }] },
  ]);
});
