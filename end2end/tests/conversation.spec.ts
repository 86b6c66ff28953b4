import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PHONE, ready } from '../support/browser.ts';
import {
  answers,
  BOT,
  button,
  choose,
  card,
  composer,
  editor,
  expect,
  idle,
  onBothAgents,
  send,
  slowly,
  talk,
  test,
} from './fixtures.ts';

onBothAgents(() => {
  test('tool calls fold to a line that shows failures, and output loads on demand', async ({
    chat,
    bot,
    model,
    move,
  }) => {
    const steps = [
      { thinking: '' },
      move.run('seq 90000 90010'),
      move.run('exit 3'),
      move.write('결과 정리.md', 'x\n'),
      { text: '결과 정리.md에 적었어요' },
    ];
    await bot.say(model.on('go', ...steps), '--mode', 'all');
    const fold = talk(chat).locator('.summary').first();
    await expect(talk(chat).locator('.summary')).toHaveText([/^3 tools · 1 file · [\d.]+ s1 failed$/]);
    await expect(talk(chat)).not.toContainText('90005');
    await fold.click();
    await talk(chat)
      .getByRole('button', { name: /seq 90000/ })
      .click();
    await expect(talk(chat)).toContainText('90005');

    await expect(talk(chat).locator('.chip')).toHaveText(['결과 정리.md', '결과 정리.md']);
    await talk(chat).locator('.chip').first().click();
    await expect(chat.getByRole('tab', { name: '결과 정리.md', selected: true })).toBeVisible();
    await expect(editor(chat)).toHaveText('x');
  });

  test('thinking folds, and tasks are a card', async ({ chat, bot, model, move }) => {
    await bot.say(model.on('go', { thinking: 'Let me see' }, move.tasks('Read', 'Write')));
    await expect(chat.locator('.tasks')).toHaveText('Tasks · 1 of 2 doneReadWrite');
    await button(talk(chat), 'Thinking').click();
    await expect(talk(chat)).toContainText('Let me see');
  });

  test('a background subagent stays running, asks, and opens into its transcript', async ({
    chat,
    host,
    bot,
    model,
    move,
  }) => {
    model.on('child task', { sleep: 2500 }, move.write('child.md', 'x\n'), { text: 'child report' });
    await send(chat, model.on('delegate', move.subagent('scan', 'child task'), { text: 'started' }));
    await expect(answers(chat).first()).toHaveText('started');
    const subagent = talk(chat).getByRole('button', { name: /Subagent: scan/ });
    await expect(subagent).toContainText('running');
    expect((await host.cli('sessions', BOT))[0].state).toMatch(/running|asking/);
    await subagent.click();
    await button(card(chat), 'Allow').click();
    await expect(chat.locator('.inside').first()).toContainText(/1 tool.*child report/);
    await expect(subagent).not.toContainText('running');
    await idle(chat);
    expect(bot.read('child.md')).toBe('x\n');
  });

  test("Send now leaves a subagent's card open", async ({ chat, host, bot, model, move }) => {
    model.on('child task', move.write('child.md', 'x\n'));
    await send(chat, model.on('delegate', move.subagent('scan', 'child task'), slowly(60)));
    await expect(card(chat)).toBeVisible();
    await send(chat, 'urgent');
    await button(chat, 'Send now').click();
    await expect(talk(chat)).toContainText('echo: urgent');
    expect(await host.cli('asks')).toHaveLength(1);
    await bot.answer('allow');
    expect(bot.read('child.md')).toBe('x\n');
  });

  test('queued messages can be edited, withdrawn or sent now', async ({ chat, model }) => {
    await send(chat, model.on('long', slowly(60)));
    await expect(answers(chat)).toContainText('word1');
    const queued = (text) => chat.locator('.waiting', { hasText: text });
    for (const text of ['one', 'two', 'three']) await send(chat, text);
    await button(queued('two'), 'Withdraw').click();
    await button(queued('one'), 'Edit').click();
    await chat.getByRole('dialog').getByRole('textbox').fill('one, edited');
    await button(chat, 'Save').click();
    await button(queued('three'), 'Send now').click();
    await expect(answers(chat)).toHaveText([/word1/, 'echo: three', 'echo: one, edited']);
    expect(model.prompts).toEqual(['long', 'three', 'one, edited']);
  });

  test('model and effort come from the CLI and reach the model', async ({ chat, model, agent }) => {
    await composer(chat).focus();
    const [chosen, sent] = agent === 'claude' ? ['sonnet', /sonnet/] : ['gpt-5.5', /^gpt-5.5$/];
    await chat.getByLabel('Model', { exact: true }).selectOption(chosen);
    await chat.getByLabel('Effort').selectOption('low');
    const request = () => JSON.parse(model.requests.at(-1));
    const effort = () => (request().output_config ?? request().reasoning).effort;
    await send(chat, 'one');
    await expect(answers(chat)).toHaveCount(1);
    expect([request().model, effort()]).toEqual([expect.stringMatching(sent), 'low']);
    await chat.getByLabel('Effort').selectOption('high');
    await expect(chat.locator('.menu[data-value=high]')).toBeVisible();
    await send(chat, 'two');
    await expect(answers(chat)).toHaveCount(2);
    expect([request().model, effort()]).toEqual([expect.stringMatching(sent), 'high']);
  });

  test('the context ring warns when nearly full and offers to compact', async ({ chat, bot, model, agent }) => {
    await bot.say('small');
    await expect(chat.getByRole('img', { name: /Context \d% full/ })).toBeVisible();
    await expect(button(chat, 'Compact')).toHaveCount(0);
    await bot.say(model.on('big', { text: 'a lot', tokens: agent === 'claude' ? 330_000 : 215_000 }));
    await button(chat, 'Compact').click();
    await expect(talk(chat)).toContainText('summarised to make room');
    await idle(chat);
    await expect(button(chat, 'Compact')).toHaveCount(0);
  });

  test('focusing the composer warms the worker that the message then uses', async ({ chat, host }) => {
    await composer(chat).focus();
    await expect.poll(() => host.workers()).toHaveLength(1);
    const warmed = host.workers();
    expect(await host.cli('sessions', BOT)).toEqual([]);
    await send(chat, 'hello');
    await expect(answers(chat)).toHaveText('echo: hello');
    expect(host.workers()).toEqual(warmed);
  });
});

test('one folder holds sessions of both agents, and nobody is asked to choose when there is one', async ({
  chat,
  host,
  bot,
}) => {
  await expect(chat.getByLabel('Agent', { exact: true })).toHaveCount(0);
  await bot.say('from claude');
  await host.stop();
  const codexConfig = () => readFileSync(join(host.home, '.codex/config.toml'), 'utf8');
  const before = codexConfig();
  host.configure({ agents: ['claude', 'codex'] });
  await host.start();
  await button(chat, 'New session').click();
  await chat.getByLabel('Agent', { exact: true }).selectOption('codex');
  await send(chat, 'from codex');
  await expect(answers(chat)).toHaveText('echo: from codex');
  expect(await host.cli('sessions', BOT)).toMatchObject([
    { name: 'from codex', agent: 'codex' },
    { name: 'from claude', agent: 'claude' },
  ]);
  expect(codexConfig()).toBe(before);
});

test('a session can be renamed, saved as a note and deleted for good', async ({ chat, host, bot }) => {
  const { session } = await bot.say('첫 질문\nsecond line');
  const options = async () => {
    await button(chat, 'Bot options').click();
    await choose(chat, 'Session');
  };
  await options();
  await expect(chat.getByLabel('Session name')).toHaveValue('첫 질문');
  await chat.getByLabel('Session name').fill('견적 비교');
  await chat.keyboard.press('Enter');
  await expect(chat.getByRole('complementary')).toContainText('견적 비교');
  await options();
  await button(chat, 'Save as a note').click();
  await expect(chat.getByRole('tab', { name: '견적 비교.md', selected: true })).toBeVisible();
  await expect(editor(chat)).toContainText('echo: second line');
  expect(bot.read('견적 비교.md')).toBe(
    '# 견적 비교\n\n> [!quote] Me\n> 첫 질문\n> second line\n\necho: second line\n',
  );
  await options();
  await button(chat, 'Delete session').click();
  await chat.getByRole('button', { name: /Delete for good/ }).click();
  await expect(chat.locator('.greeting')).toBeVisible();
  await host.stop();
  await host.start();
  expect(await host.cli('sessions', BOT)).toEqual([]);
  expect((await host.run(['log', session])).stderr).toContain('no such session');
});

test('what an agent writes stays text and makes no outside request', async ({ chat, host, bot, model }) => {
  const requested = [];
  chat.on('request', (request) => requested.push(new URL(request.url()).origin));
  const text = `</script><img src=x onerror="document.title='hit'">\n\n![x](${model.url}/pixel.png) [site](${model.url}/page)\n\n\`\`\`js\nlet a = 1;\n\`\`\``;
  await bot.say(model.on('<b>go</b>', { text }));
  await chat.reload();
  await ready(chat);
  await expect(talk(chat)).toContainText(/<b>go<\/b>.*<\/script><img src=x/);
  await expect(talk(chat).locator('img')).toHaveCount(0);
  await expect(talk(chat).getByRole('link', { name: 'site' })).toHaveAttribute('target', '_blank');
  expect(new Set(requested)).toEqual(new Set([host.url]));

  await chat.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const clipboard = () => chat.evaluate(() => navigator.clipboard.readText());
  await talk(chat).locator('.copy').click();
  await expect.poll(clipboard).toBe('let a = 1;');
  await button(chat.locator('.answer-tools'), 'Copy').click();
  await expect.poll(clipboard).toBe(text);
  await button(chat, 'Ask again').click();
  await expect(answers(chat)).toHaveCount(2);
});

test('history pages from the end, and streaming never moves a reader', async ({ chat, bot, model }) => {
  for (let turn = 0; turn < 20; turn++)
    await bot.say(model.on(`question ${turn}.`, { text: `answer ${turn}\n\nmore\n\nand more` }));
  await chat.reload();
  await ready(chat);
  await expect(answers(chat).last()).toBeInViewport();
  await expect(talk(chat)).not.toContainText('question 0.');
  const scroller = chat.locator('.scroller');
  await scroller.evaluate((element) => element.scrollTo(0, -1e6));
  await expect(talk(chat)).toContainText('question 0.');
  await expect(chat.locator('.divider:not(.unread)')).toHaveCount(1);

  const top = async () => (await chat.getByText('question 6.').boundingBox()).y;
  const before = await top();
  await bot.say(model.on('long question', { pieces: Array(60).fill('paragraph\n\n'), rate: 40 }));
  await expect(answers(chat).last().locator('p')).toHaveCount(60);
  await idle(chat);
  expect(Math.abs((await top()) - before)).toBeLessThan(4);

  await button(chat, 'Jump to latest').click();
  await expect(answers(chat).last().locator('p').last()).toBeInViewport();
  await expect(chat.locator('.said').last()).not.toBeInViewport();
  await expect(chat.locator('.pin[data-text="long question"]')).toBeInViewport();
});

test('unread marks are shared by all devices', async ({ bot, device }) => {
  const [phone, desktop] = [await device(PHONE), await device()];
  await bot.say('hello');
  const row = (page) => page.locator('.bot-row', { hasText: '회계' });
  await expect(row(desktop)).toHaveAttribute('data-unread');
  await expect(row(desktop).getByRole('img')).toHaveAccessibleName('Done');
  await row(phone).tap();
  await expect(phone.locator('.divider.unread')).toBeVisible();
  await expect(row(desktop)).not.toHaveAttribute('data-unread');
  await expect(row(desktop).getByRole('img')).toHaveAccessibleName('Idle');
  await phone.goBack();
  await expect(row(phone)).toBeVisible();
});

test('Korean folders of equal length do not share a memory', async ({ host, model }) => {
  host.write({ '3. Area/회계/': '', '3. Area/여행/': '' });
  const memoryOf = async (path) => {
    const { id } = await host.cli('start', path);
    await host.cli('send', path, 'hello', '--wait');
    return model.requests.at(-1).includes(join(host.data, 'memory', id));
  };
  expect([await memoryOf('3. Area/회계'), await memoryOf('3. Area/여행')]).toEqual([true, true]);
});

test('/clear changes the id that is resumed', async ({ host, bot, model }) => {
  for (const text of ['forget this', '/clear', 'keep this']) await bot.say(text);
  await host.stop();
  await host.start();
  await bot.say('and now');
  expect(model.requests.at(-1)).toContain('keep this');
  expect(model.requests.at(-1)).not.toContain('forget this');
});

test('a second new session stays apart from one whose first message is still on its way', async ({ chat, host }) => {
  await button(chat, 'New session').click();
  await chat.route('**/api/send', (route) => setTimeout(() => route.continue(), 1000), { times: 1 });
  await send(chat, 'first');
  await button(chat, 'New session').click();
  await expect.poll(() => host.cli('sessions', BOT)).toMatchObject([{ state: 'done' }]);
  await send(chat, 'second');
  await expect(answers(chat)).toHaveText(['echo: second']);
});

test.describe(() => {
  test.use({ limits: 'working_per_bot = 1\nworking = 2' });

  test('the workers that have been idle longest make room', async ({ host, bot }) => {
    for (const word of ['one', 'two', 'three']) await bot.say(word, '--new');
    await expect.poll(() => host.workers()).toHaveLength(2);
  });

  test('limits refuse with a reason, and the message can be tried again', async ({ chat, host, bot, model }) => {
    const { session } = await bot.post(model.on('long', slowly(60)));
    await host.cli('send', '.', 'long');
    await host.cli('start', '3. Area/Health');
    expect((await host.run(['send', '3. Area/Health', 'hi'])).stderr).toContain('host already has 2 sessions at work');
    await button(chat, 'New session').click();
    await send(chat, 'me too');
    await expect(chat.locator('.waiting')).toContainText('Not sent. This bot already has 1');
    await host.cli('interrupt', session);
    await button(chat, 'Try again').click();
    await expect(answers(chat)).toHaveText('echo: me too');
  });
});

test.describe(() => {
  test.use({ limits: 'free_memory_mib = 100000000' });

  test('too little memory is a refusal that says so', async ({ host }) => {
    expect(await host.run(['send', '.', 'hi'])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/only \d+ MiB of memory free/),
    });
  });
});
