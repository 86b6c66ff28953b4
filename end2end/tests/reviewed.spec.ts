// The reviewed-development workflow, and what all workflows share.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PHONE } from '../support/browser.ts';
import { bundles, giveRepo, inTerminal, makeRepo, PROJECT, writeFiles } from './code.ts';
import { answers, BOT, button, card, expect, onBothAgents, send, slowly, test } from './fixtures.ts';
import { items, lastOf, plan, research, result, review, script, triage } from './reports.ts';

const FLOW = ['--workflow', 'reviewed', '--mode', 'all'];

onBothAgents(() => {
  test('every role takes its turn, only main writes, and it is one bundle', async ({ host, bot, model, move }) => {
    test.slow();
    const repo = await giveRepo(host, bot, PROJECT);
    const { session } = await bot.say('EARLIER words');
    script(model, {
      triage: [[triage('RESEARCH_AND_PLAN')]],
      research: [[{ text: 'I had a look.' }], [research]],
      planning: [[plan('First plan')], [plan('Second plan')]],
      implementation: [[move.run('echo 43 > answer.txt'), move.run('make test'), result]],
      revision: [[move.run('echo 42 > answer.txt'), move.run('make test'), result]],
      review: [
        [
          move.write('sneaked.txt', 'x\n'),
          move.run('touch sneaked.txt'),
          move.call('todo_add', { text: 'Sneaked' }),
          review('REVISE', 'It says 43.'),
        ],
        [review('PASS')],
      ],
    });
    expect(await bot.say('fix the answer', ...FLOW)).toMatchObject({ state: 'asking' });
    expect(await host.cli('asks')).toMatchObject([{ kind: 'plan', summary: expect.stringContaining('First plan') }]);
    await bot.say('keep it small');
    expect(lastOf(model, 'planning')).toMatch(/RESEARCH_REPORT:[^]*Off by one[^]*USER_FEEDBACK: keep it small/);
    const { state, text } = await bot.answer('allow');

    expect(items(model).slice(1)).toEqual([
      'triage',
      'research',
      'research',
      'planning',
      'planning',
      'implementation',
      'review',
      'revision',
      'review',
    ]);
    expect([state, text]).toEqual([
      'done',
      expect.stringMatching(/^\*\*The review passed[^]*`answer.txt`[^]*`make test` → exit 0, PASS[^]*Verdict: PASS/),
    ]);
    expect(model.prompts.find((prompt) => prompt.includes('WORK_ITEM: review'))).toMatch(
      /-41\n\+43[^]*`make test` → exit 2, FAIL/,
    );
    expect([existsSync(join(repo, 'sneaked.txt')), bot.read('todo.md').includes('Sneaked')]).toEqual([false, false]);
    expect(model.requests.at(-1)).not.toMatch(/EARLIER words|All tests pass/);

    const [, { state: run }, ...others] = bundles(join(repo, '.ai-runs'));
    expect([others, run.summary.state, run.answer.trim(), run.files]).toEqual([[], 'completed', text, ['answer.txt']]);
    expect(run.roles.map(({ role, verdict }) => verdict ?? role)).toEqual([
      'triage',
      'researcher',
      'researcher',
      'planner',
      'planner',
      'REVISE',
      'PASS',
    ]);
    await bot.say('thanks', '--session', session);
    expect(model.requests.at(-1)).toMatch(/EARLIER words[^]*WORK_ITEM: revision/);
    expect(await host.call('terminal-sessions', { bot: bot.id })).toEqual([]);
  });

  test('a simple request goes straight to main, and no way of failing is a pass', async ({ bot, model, move }) => {
    test.slow();
    let count = 0;
    const run = async (scripts) => {
      model.prompts.length = 0;
      script(model, {
        triage: [[triage('REVIEW')]],
        implementation: [[move.run(`touch ${count++}.md`), result]],
        revision: [[result]],
        ...scripts,
      });
      return [(await bot.say('please', ...FLOW)).text.split('\n')[0], items(model).join(' ')];
    };
    expect(await run({ triage: [[triage('DIRECT')]] })).toEqual(['echo: please', 'triage other']);
    expect(await run({ review: [[review('')]] })).toEqual([
      expect.stringMatching(/Not passed.*VERDICT/),
      'triage implementation review review',
    ]);
    expect(await run({ review: [[review('REVISE')]] })).toEqual([
      expect.stringMatching(/Not passed.*3/),
      'triage implementation review revision review revision review',
    ]);
    expect(await run({ implementation: [[{ text: 'Done.' }]], report: [[result]] })).toEqual([
      expect.stringContaining('No file was changed'),
      'triage implementation report',
    ]);
    expect(await run({ triage: [[{ text: 'Hm.' }]], research: [[{ text: 'Hm.' }]] })).toEqual([
      expect.stringContaining('stops here'),
      'triage triage research research',
    ]);
  });

  test('it resumes after a crash in a turn, and after a restart at an ask', async ({ host, bot, model, move }) => {
    test.slow();
    script(model, {
      triage: [[triage('PLAN')]],
      planning: [[slowly(30)], [plan('The plan')]],
      implementation: [[move.run('touch one.md; sleep 60')], [move.run('touch two.md'), result]],
      review: [[review('PASS')]],
    });
    const restart = (signal) => host.stop(signal).then(() => host.start());
    const { session } = await bot.post('go', ...FLOW);
    await expect.poll(() => items(model)).toContain('planning');
    await restart('SIGKILL');
    expect(await bot.settled(session)).toMatchObject({ state: 'asking' });
    await restart('SIGTERM');
    await expect.poll(() => host.cli('asks')).toHaveLength(1);
    await host.cli('answer', (await host.cli('asks'))[0].id, 'allow');
    await expect.poll(() => bot.read('one.md')).toBe('');
    await restart('SIGKILL');
    expect((await bot.settled(session)).text).toMatch(/review passed[^]*`one.md`\n- `two.md`/);
    expect(lastOf(model, 'implementation')).toContain('begun once before');
    expect(bundles(join(host.data, 'state/runs', bot.id))).toMatchObject([
      { state: { summary: { state: 'completed' } } },
    ]);
  });

  test('an installed workflow gives the real CLI its roles and its skill, and overwrites nothing', async ({
    coldHost: host,
    model,
    agent,
  }) => {
    const [repo, own] = [
      makeRepo(host, PROJECT),
      agent === 'claude' ? '.claude/agents/reviewed-planner.md' : '.codex/agents/reviewed-planner.toml',
    ];
    writeFiles(repo, { [own]: '# ours\n' });
    expect(await host.cli('workflows', 'install', 'reviewed', repo, '--agent', agent)).toMatchObject({
      kept: [own],
      written: { length: 3 },
    });
    expect(readFileSync(join(repo, own), 'utf8')).toBe('# ours\n');
    await host.cli('runs', 'install', repo, '--agent', agent, '--trust');
    await inTerminal({ host, model, agent }, repo, 'hello');
    expect(['reviewed-reviewer', 'reviewed-workflow'].map((name) => model.requests.at(-1).includes(name))).toEqual([
      true,
      true,
    ]);
  });
});

test("a vault's and a folder's prompts override, the reviewer is the other vendor, and a broken one pauses", async ({
  host,
  bot,
  model,
  move,
}) => {
  await host.stop();
  host.configure({ agents: ['claude', 'codex'] });
  await host.start();
  host.write({ '.workflows/reviewed/triage.md': 'VAULT TRIAGE', '.workflows/reviewed/reviewer.md': 'VAULT REVIEWER' });
  bot.write('.workflows/reviewed/reviewer.md', '---\nagnet: other\n---\n');
  script(model, {
    triage: [[triage('REVIEW')]],
    implementation: [[move.run('touch a.md'), result]],
    review: [[review('PASS')]],
  });
  const { session, problem } = await bot.say('go', ...FLOW);
  expect([problem, lastOf(model, 'triage').split('\n')[0]]).toEqual([
    expect.stringMatching(/reviewer\.md.*2.*agnet/),
    'VAULT TRIAGE',
  ]);
  bot.write(
    '.workflows/reviewed/reviewer.md',
    '\ufeff---\r\nagent: other\r\nmodel: strict-one\r\neffort: high\r\n---\r\n',
  );
  const { items: all } = await host.call('page', { session, thread: 0, before: 1e6 });
  await host.call('direct', { id: 'r', session, command: { Recover: all.findLast(({ body }) => body.Problem).n } });
  expect((await bot.settled(session)).text).toContain('review passed');
  expect(JSON.parse(model.requests.at(-1))).toMatchObject({ model: 'strict-one', reasoning: { effort: 'high' } });
  expect(lastOf(model, 'review')).toContain('You review finished work');
});

test('from a phone it is chosen, followed, approved and stopped, and a waiting message goes out afterwards', async ({
  host,
  bot,
  model,
  move,
  device,
}) => {
  const phone = await device(PHONE);
  script(model, {
    triage: [[triage('PLAN')]],
    planning: [[plan('The plan')]],
    implementation: [[move.write('a.md', 'a\n'), result]],
    review: [[{ sleep: 1500, ...review('PASS') }], [slowly(30)]],
  });
  await phone.goto(`${host.url}/b/${bot.id}`);
  await phone.getByLabel('Workflow', { exact: true }).selectOption('reviewed');
  await send(phone, 'go');
  await expect(phone.locator('.phase')).toHaveText('Reviewed · Plan');
  await card(phone).locator('.primary').tap();
  await expect(card(phone)).toContainText('a.md');
  await button(card(phone), 'Allow').click();
  await expect(phone.locator('.phase')).toHaveText(/^Reviewed · Review · Loop 1\/3 · Context \d+%$/);
  await bot.post('afterwards');
  await expect(answers(phone).last()).toHaveText('echo: afterwards');
  await button(phone, 'Reviewer').tap();
  await expect(phone.locator('.fold', { hasText: 'Reviewer' })).toContainText('ACTUAL_DIFF');

  script(model, { triage: [[slowly(30)]] });
  await send(phone, 'again');
  await expect(phone.locator('.phase')).toContainText('Triage');
  await expect.poll(() => items(model).at(-1)).toBe('triage');
  await button(phone, 'Stop').tap();
  await expect(phone.locator('.progress')).toHaveCount(0);
  expect((await host.cli('runs', 'list', BOT))[0].state).toBe('interrupted');
  expect(await bot.say('plain')).toMatchObject({ text: 'echo: plain' });
  expect(model.requests.at(-1)).toContain('afterwards');
});

test('the Workflows page copies a prompt into the folder and installs a workflow', async ({ chat, bot }) => {
  await chat.locator('.conversation .head').getByRole('button', { name: 'Bot options' }).click();
  await chat.getByRole('menuitem', { name: 'Workflows' }).click();
  const spring = chat.locator('.workflow').last();
  await button(spring, 'Install for the terminal').click();
  await expect.poll(() => bot.read('.claude/skills/spring-workflow/SKILL.md')).toContain('spring verify');
  await spring.getByRole('button', { name: /^planner/ }).click();
  await expect(chat.locator('.pane:visible')).toContainText('You plan a change');
  expect(bot.read('.workflows/spring/planner.md')).toContain('You plan a change');
});

test("a person's edit during a review stays, and a message sent before the plan is no answer to it", async ({
  host,
  bot,
  model,
  move,
}) => {
  const repo = await giveRepo(host, bot, { 'cmd/build/main.go': '' });
  script(model, {
    triage: [[{ sleep: 1000, ...triage('PLAN') }]],
    planning: [[plan('The plan')]],
    implementation: [[move.run('echo 1 > cmd/build/main.go'), result]],
    review: [[...Array(12).fill(move.look('git diff')), review('PASS')]],
  });
  const { session } = await bot.post('go', ...FLOW);
  await bot.post('next task');
  expect(await bot.settled(session)).toMatchObject({ state: 'asking' });
  const answered = bot.answer('allow');
  await expect.poll(() => items(model), { intervals: [10] }).toContain('review');
  writeFiles(repo, { 'mine.txt': 'mine' });
  expect([(await answered).text, existsSync(join(repo, 'mine.txt'))]).toEqual(['echo: next task', true]);
  expect(lastOf(model, 'review')).toContain('+++ b/cmd/build/main.go');
});
