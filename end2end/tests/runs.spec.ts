// Run bundles that the host records, and the Runs view.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bundles, everythingIn, giveRepo, PROJECT } from './code.ts';
import { BOT, button, expect, onBothAgents, test } from './fixtures.ts';
import { snapshot } from './organising.ts';

onBothAgents(() => {
  test("a code bot's task is recorded once, with its subagent, though hooks are installed", async ({
    host,
    bot,
    model,
    move,
    agent,
  }) => {
    const repo = await giveRepo(host, bot, PROJECT);
    await host.cli('runs', 'install', repo, '--agent', agent, '--trust');
    await host.cli('start', BOT, '--trust');
    model.on('LOOK OVER', move.look('cat answer.txt'), { text: 'Fine.\n\nVERDICT: PASS' });
    const steps = [
      move.run('make test'),
      move.write('new.txt', 'x\n'),
      move.run('echo 42 > answer.txt'),
      move.run('make test'),
    ];
    await bot.say(
      model.on('fix it', ...steps, move.subagent('reviewer', 'LOOK OVER it'), { text: 'Fixed.' }),
      '--mode',
      'all',
    );
    const [{ state, read }, ...others] = bundles(join(repo, '.ai-runs'));
    expect(others).toEqual([]);
    expect(state).toMatchObject({
      summary: { state: 'completed', verified: 'PASS' },
      files: ['answer.txt', 'new.txt'],
      roles: [{ verdict: 'PASS' }],
    });
    expect(state.calls.map(({ owner, verification }) => [!owner.agent_id, verification?.result])).toEqual([
      [true, 'FAIL'],
      [true, undefined],
      [true, undefined],
      [true, 'PASS'],
      [false, undefined],
    ]);
    expect([state.model, state.version].map(Boolean)).toEqual([true, true]);
    expect(read('git/after.patch')).toContain('+42');
    expect(everythingIn(join(repo, '.ai-runs'))).not.toContain('not-a-real-key');
    expect(await host.cli('runs', 'replay', state.summary.id, repo, '--allow-recorded')).toMatchObject({
      same: true,
      denied: [],
    });
  });
});

test("a vault folder's runs stay out of the vault, survive a crash, and go with their session", async ({
  host,
  bot,
  model,
  move,
}) => {
  const [before, shelf] = [snapshot(host.vault), join(host.data, 'state/runs', bot.id)];
  const { session } = await bot.say(model.on('ask', move.run('touch never')));
  await bot.answer('deny');
  expect(snapshot(host.vault)).toEqual(before);
  await bot.post(model.on('crash', move.run('echo 1 > one.md; sleep 60')), '--mode', 'all');
  await expect.poll(() => bot.read('one.md')).toBe('1\n');
  await host.stop('SIGKILL');
  await host.start();
  await bot.settled(session);
  expect(bundles(shelf).map(({ state }) => state)).toMatchObject([
    { request: 'ask', interventions: [[expect.any(Number), expect.stringContaining('touch never')]] },
    { summary: { state: 'failed' }, calls: [{ status: 'Cut' }], files: [`${BOT}/one.md`] },
  ]);
  const [{ id }] = await host.cli('runs', 'list', BOT);
  const { path } = await host.cli('runs', 'export', id, '--to', join(host.root, 'out'));
  expect(existsSync(join(path, 'run.md'))).toBe(true);
  expect(await host.run(['runs', 'replay', id])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('git commit'),
  });
  await host.call('direct', { id: 'd', session, command: 'Delete' });
  expect(bundles(shelf)).toEqual([]);
});

test('the Runs view shows evidence, compares two runs and copies one into the folder', async ({
  chat,
  bot,
  model,
  move,
}) => {
  for (const [name, text] of Object.entries(PROJECT)) bot.write(name, text);
  await bot.say(model.on('try <b>it</b>', move.run('make test')), '--mode', 'all');
  await bot.say(model.on('fix it', move.run('echo 42 > answer.txt'), move.run('make test')));
  const [rows, sheet] = [chat.locator('[data-part=runs] .run'), chat.getByRole('dialog')];
  await expect(rows).toHaveText([/^fix it.*Checks passed$/, /^try <b>it<\/b>.*Checks failed$/]);
  await rows.last().click();
  await sheet.locator('.lane .summary').click();
  await expect(sheet.locator('.subject')).toContainText('Error 1');
  await button(sheet, 'Compare with…').click();
  await sheet.locator('.hit').click();
  await expect(sheet.locator('.differs')).toContainText(['FAIL make test', 'PASS make test']);
  await chat.keyboard.press('Escape');
  await rows.first().click();
  await button(sheet, 'Copy into the folder').click();
  await expect(chat.getByRole('tab', { name: 'run.md' })).toBeVisible();
});
