import { PHONE } from '../support/browser.ts';
import { BOT, button, choose, editor, expect, onBothAgents, openFile, talk, test } from './fixtures.ts';

const LIST =
  '# 할 일\n\n## Now\n- [ ] one: first\n  a note\n- [ ] two\n\n## Later\n* [ ] three <!-- bot -->\n\n## 완료\n- [x] old\n';

const titles = (page) => page.locator('.panel .todo .title');
const item = (page, title) => page.locator('.panel .todo', { hasText: title });
const field = (page) => page.getByRole('textbox', { name: 'Title: detail' });
const onDisk = (bot) => expect.poll(() => bot.read('todo.md'));

async function fromMenu(page, title, choice) {
  await item(page, title).click({ button: 'right' });
  await choose(page, choice);
}

test("an input method's Escape does not discard what was typed", async ({ chat }) => {
  await button(chat, 'New to-do').first().click();
  await field(chat).fill('장보기');
  // Safari ends the composition first.
  await field(chat).dispatchEvent('keydown', { key: 'Escape', keyCode: 229 });
  await expect(field(chat)).toHaveValue('장보기');
  await chat.keyboard.press('Escape');
  await expect(field(chat)).toHaveCount(0);
});

test('the command line lists, adds and checks, in the bytes that the file came in', async ({ host, bot }) => {
  const typed =
    '\ufeff---\r\ntags: a\r\n---\r\n## 이번 주\r\n1. [ ] 10:30 회의: https://example.com/a — 봇\r\n2. [X] 끝'.normalize(
      'NFD',
    );
  bot.write('todo.md', typed);
  expect(await host.cli('todo', BOT)).toMatchObject([
    { n: 1, title: '10:30 회의', detail: 'https://example.com/a', done: false, section: '이번 주', by_bot: true },
    { n: 2, title: '끝', detail: '', done: true, section: '이번 주', by_bot: false },
  ]);
  await host.cli('todo', BOT, 'add', '- [ ] 새 일: 설명');
  expect(bot.read('todo.md')).toBe(`${typed}\r\n3. [ ] 새 일: 설명`);
  expect((await host.cli('todo', BOT, 'done', '3')).at(-1)).toMatchObject({ done: true, section: '완료' });
  expect(bot.read('todo.md')).toBe(`${typed}\r\n\r\n## 완료\r\n3. [x] 새 일: 설명`);

  expect(await host.run(['todo', BOT, 'done', '4'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('the list has 3'),
  });
  expect(await host.run(['todo', BOT, 'add', ' '])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('empty'),
  });
  await host.cli('todo', '.', 'add', 'for the orchestrator');
  expect(host.read('todo.md')).toBe('- [ ] for the orchestrator\n');
});

test('an item is checked, unchecked, deleted and brought back to the very byte', async ({ chat, bot }) => {
  bot.write('todo.md', LIST);
  await expect(titles(chat)).toHaveText(['one', 'two', 'three']);
  await chat.getByRole('checkbox', { name: 'one' }).click();
  await onDisk(bot).toBe(`${LIST.replace('- [ ] one: first\n  a note\n', '')}- [x] one: first\n  a note\n`);
  await button(chat, '완료 · 2').click();
  await chat.getByRole('checkbox', { name: 'one', checked: true }).click();
  await onDisk(bot).toBe(LIST);

  await fromMenu(chat, 'one', 'Delete');
  await onDisk(bot).toBe(LIST.replace('- [ ] one: first\n  a note\n', ''));
  await button(chat, 'Undo').click();
  await onDisk(bot).toBe(LIST);
});

test('items are added to a section and edited in place, while others write too', async ({ chat, bot }) => {
  bot.write('todo.md', LIST);
  await button(chat.locator('.todo-heading', { hasText: 'Later' }), 'New to-do').click();
  await chat.keyboard.type('four: 넷\nfive\n');
  const added = LIST.replace('bot -->\n', 'bot -->\n* [ ] four: 넷\n* [ ] five\n');
  await onDisk(bot).toBe(added);
  await chat.keyboard.type('never mind');
  await chat.keyboard.press('Escape');

  await item(chat, 'three').dblclick();
  await field(chat).fill('셋: edited');
  const shifted = added.replace('## Now\n', '## Now\n- [ ] zero\n');
  bot.write('todo.md', shifted);
  await expect(item(chat, 'zero')).toBeVisible();
  await field(chat).press('Enter');
  await onDisk(bot).toBe(shifted.replace('three', '셋: edited'));

  await fromMenu(chat, 'two', 'Edit');
  await field(chat).fill('typed while it went');
  bot.write('todo.md', '- [ ] other\n');
  await expect(chat.getByRole('alert')).toContainText(
    'changed in the file meanwhile. Look at it and try again. “typed while it went”',
  );
  expect(bot.read('todo.md')).toBe('- [ ] other\n');
});

test('an item moves by drag, key and menu, with its notes', async ({ chat, bot }) => {
  bot.write('todo.md', LIST);
  const one = '- [ ] one: first\n  a note\n';
  await item(chat, 'one').dragTo(item(chat, 'three'), { targetPosition: { x: 80, y: 24 } });
  await onDisk(bot).toBe(LIST.replace(one, '').replace('bot -->\n', `bot -->\n${one}`));
  await expect(titles(chat)).toHaveText(['two', 'three', 'one']);
  await chat.getByRole('checkbox', { name: 'one' }).press('Alt+ArrowUp');
  await expect(titles(chat)).toHaveText(['two', 'one', 'three']);
  await fromMenu(chat, 'one', 'Move to Now');
  await onDisk(bot).toBe(LIST.replace(one, '').replace('two\n', `two\n${one}`));
  await fromMenu(chat, 'two', 'Open todo.md');
  await expect(editor(chat)).toContainText('a note');
});

test('one view has the open items of every bot, on a phone too', async ({ host, bot, device }) => {
  bot.write('todo.md', LIST);
  await host.cli('start', '3. Area/Health');
  await host.cli('todo', '3. Area/Health', 'add', '<b>run</b>');
  const phone = await device(PHONE);
  await button(phone, 'More').click();
  await choose(phone, 'All to-dos');
  await expect(phone.locator('dialog .todo .title')).toHaveText(['one', 'two', 'three', '<b>run</b>']);
  await phone.getByRole('checkbox', { name: 'run' }).click();
  await expect(phone.locator('dialog .bot-row')).toHaveCount(1);
  expect(await host.cli('todo', '3. Area/Health')).toMatchObject([{ done: true, section: 'Done' }]);
});

onBothAgents(() => {
  test('a bot knows the convention, is handed an item, and leaves one as a card', async ({
    chat,
    bot,
    model,
    move,
  }) => {
    bot.write('todo.md', LIST);
    await bot.say(model.on('hello', { text: 'hi' }), '--mode', 'all');
    model.on('one: first', move.run("printf -- '- [ ] Sign it: by Friday <!-- bot -->\\n' >> todo.md"), {
      text: 'Done.',
    });
    await fromMenu(chat, 'one', 'Hand to the bot');
    await expect(talk(chat).locator('.left-todo')).toHaveText(['Left you a to-do:Sign it']);
    expect(JSON.stringify(model.requests)).toContain('End each item that you write with');
    await talk(chat).getByRole('checkbox', { name: 'Sign it' }).click();
    await onDisk(bot).toContain('- [x] Sign it: by Friday <!-- bot -->\n');
    await expect(talk(chat).getByRole('checkbox')).toBeChecked();
  });
});

test('equal items are checked one by one, and the keys keep moving an item', async ({ chat, bot }) => {
  bot.write('todo.md', '- [ ] **first**\n- [ ] call\n- [ ] call\n- [ ] last\n');
  await chat.getByRole('checkbox', { name: 'first' }).focus();
  for (const order of [
    ['call', 'first', 'call', 'last'],
    ['call', 'call', 'first', 'last'],
  ]) {
    await chat.keyboard.press('Alt+ArrowDown');
    await expect(titles(chat)).toHaveText(order);
  }
  for (const left of [3, 2]) {
    await chat.getByRole('checkbox', { name: 'call', checked: false }).first().click();
    await expect(titles(chat)).toHaveCount(left);
  }
});

test('checking in the panel what was just typed in the editor is no conflict', async ({ chat, bot }) => {
  bot.write('todo.md', 'x');
  await openFile(chat, 'todo.md');
  await editor(chat).fill('- [ ] milk\n');
  await chat.locator('.panel').getByRole('checkbox', { name: 'milk' }).click();
  await expect(editor(chat)).toContainText('Done');
  await expect(chat.getByRole('tab')).toHaveText(['todo.md']);
});
