import {
  appendFileSync,
  chmodSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../support/random.ts';
import { BOT, button, editor, expect, openFile, pane, saved, test } from './fixtures.ts';

const KOREAN_IN_EUC_KR = Buffer.from('c7d1b1db20b9aebcad0d0a', 'hex');
const pathOf = (host, name) => join(host.vault, BOT, name);
const bytes = (host, name) => readFileSync(pathOf(host, name));
const versions = (host) =>
  readdirSync(pathOf(host, ''))
    .filter((name) => name.startsWith('a'))
    .sort();

async function edit(page, bot, content, name = 'a.md') {
  bot.write(name, content);
  await openFile(page, name);
  await saved(page);
  await editor(page).press('Control+End');
}

/** Holds the host's answers to saves back until the function that it returns is called. */
async function holdSaves(page, { reachHost }) {
  const { promise: gate, resolve: open } = withResolvers();
  const { promise: held, resolve: hold } = withResolvers();
  await page.route('**/api/save', async (route) => {
    if (route.request().postDataJSON().text.edits.length === 0) return route.continue();
    // The test may end, and its host with it, between the last write and its answer.
    const response = reachHost ? await route.fetch().catch(() => undefined) : undefined;
    hold();
    await gate;
    await (response ? route.fulfill({ response }) : route.continue());
  });
  return { held, open };
}

function withResolvers() {
  const parts = {};
  parts.promise = new Promise((resolve) => (parts.resolve = resolve));
  return parts;
}

test('an edit keeps the byte order mark, each line end, the mode and the encoding', async ({ chat, bot, host }) => {
  await edit(chat, bot, '\ufeffone\r\ntwo\nthree\r\n');
  chmodSync(pathOf(host, 'a.md'), 0o640);
  await chat.keyboard.type('four\nfive');
  await saved(chat);
  expect(bot.read('a.md')).toBe('\ufeffone\r\ntwo\nthree\r\nfour\r\nfive');
  expect(statSync(pathOf(host, 'a.md')).mode & 0o777).toBe(0o640);

  await edit(chat, bot, Buffer.from('\ufeffval a = 1\r\n', 'utf16le'), 'b.kt');
  await chat.keyboard.type('// 🙂');
  await saved(chat);
  expect(bytes(host, 'b.kt').toString('utf16le')).toBe('\ufeffval a = 1\r\n// 🙂');

  await edit(chat, bot, KOREAN_IN_EUC_KR, 'c.md');
  await expect(editor(chat)).toHaveText('한글 문서');
  await chat.keyboard.type('한');
  await saved(chat);
  const grown = Buffer.concat([KOREAN_IN_EUC_KR, KOREAN_IN_EUC_KR.subarray(0, 2)]);
  expect(bytes(host, 'c.md')).toEqual(grown);
  await chat.keyboard.type('🙂');
  await expect(pane(chat)).toContainText('is in EUC-KR, which cannot hold “🙂”');
  expect(bytes(host, 'c.md')).toEqual(grown);
  await button(chat, 'Save as UTF-8').click();
  await expect.poll(() => bot.read('c.md')).toBe('한글 문서\r\n한🙂');
});

test('what is too large, not text or damaged says so and cannot be saved', async ({ chat, bot, host }) => {
  const damaged = Buffer.from('efbbbf6f6b20ed95', 'hex');
  for (const [name, content, words] of [
    ['large.md', 'a'.repeat(9 << 20), 'larger than the limit of 8 MiB'],
    ['binary.md', Buffer.from([1, 0, 2]), 'is not text'],
    ['damaged.md', damaged, 'not valid in its encoding'],
  ]) {
    bot.write(name, content);
    await openFile(chat, name);
    await expect(pane(chat)).toContainText(words);
  }
  await editor(chat).click();
  await chat.keyboard.type('x');
  await expect(editor(chat)).toHaveText('ok \ufffd');
  expect(bytes(host, 'damaged.md')).toEqual(damaged);
});

test("a bot's edit arrives in place, and keeps the cursor and the undo history", async ({ chat, bot, model, move }) => {
  await edit(chat, bot, 'first\n\nlast');
  await chat.keyboard.type(' mine');
  await saved(chat);
  await bot.say(model.on('edit', move.run('sed -i.old s/first/FIRST/ a.md'), { text: 'ok' }), '--mode', 'all');
  await expect(editor(chat)).toContainText('FIRST');
  await chat.keyboard.type('!');
  await expect.poll(() => bot.read('a.md')).toBe('FIRST\n\nlast mine!');
  for (let step = 0; step < 3; step++) await chat.keyboard.press('Control+z');
  await expect.poll(() => bot.read('a.md')).toBe('FIRST\n\nlast');
});

test('what is typed during a save stays, and goes to its own file after a switch', async ({ chat, bot }) => {
  bot.write('b.md', 'other');
  await edit(chat, bot, 'start');
  const { held, open } = await holdSaves(chat, { reachHost: true });
  await chat.keyboard.type(' one');
  await held;
  await chat.keyboard.type(' two');
  await chat.getByTitle('Close tab').click();
  await openFile(chat, 'b.md');
  await editor(chat).press('Control+End');
  await chat.keyboard.type(' three');
  open();
  await expect.poll(() => [bot.read('a.md'), bot.read('b.md')]).toEqual(['start one two', 'other three']);
});

for (const [choice, expected] of [
  ['Use mine', { 'a.md': 'Title\n\nthe cats, typed on\n' }],
  ['Use theirs', { 'a.md': 'Title\n\nthe dog\n' }],
  ['Keep both', { 'a (conflicted copy).md': 'Title\n\nthe cats, typed on\n', 'a.md': 'Title\n\nthe dog\n' }],
])
  test(`a true conflict keeps both and asks: ${choice}`, async ({ chat, bot, host }) => {
    await edit(chat, bot, 'title\n\nthe cat\n');
    const { held, open } = await holdSaves(chat, { reachHost: false });
    await chat.keyboard.press('ArrowLeft');
    await chat.keyboard.type('s');
    await held;
    bot.write('a.md', 'Title\n\nthe dog\n');
    open();
    await expect(pane(chat).locator('.conflict .diff')).toContainText('-the dog+the cats');
    await chat.keyboard.type(', typed on');
    await saved(chat);
    await chat.reload();
    await button(chat, choice).click();
    await expect(chat.getByRole('tab', { selected: true })).toHaveText('a.md');
    await expect(editor(chat)).toHaveText(expected['a.md'].replaceAll('\n', ''));
    expect(Object.fromEntries(versions(host).map((name) => [name, bot.read(name)]))).toEqual(expected);
    const trashed = await host.call('trash', { bot: bot.id });
    expect(trashed.length > 0).toBe(choice !== 'Keep both');
  });

test('a writer who read the file before the last keys does not wipe them', async ({ chat, bot }) => {
  await edit(chat, bot, 'start\n');
  await chat.keyboard.type('just typed');
  await chat.keyboard.press('Control+s');
  await saved(chat);
  bot.write('a.md', 'stale\nstart\n');
  await expect(button(chat, 'Use mine')).toBeVisible();
  expect([bot.read('a.md'), bot.read('a (conflicted copy).md')]).toEqual(['stale\nstart\n', 'start\njust typed']);
});

for (const style of ['appends', 'rewrites in place', 'replaces'])
  test(`a race with a writer who ${style} loses neither side`, async ({ chat, bot, host }) => {
    await edit(chat, bot, 'mine:\n\ntheirs:\n');
    await chat.keyboard.press('Control+Home');
    await chat.keyboard.press('End');
    const [random, path, written, rounds] = [
      new Random(style),
      pathOf(host, 'a.md'),
      [],
      Number(process.env.RACE_ROUNDS ?? 60),
    ];
    const theirs = async () => {
      for (let n = 0; n < rounds; n++) {
        await sleep(random.below(90));
        const line = `t${n}.`;
        written.push(line);
        if (style === 'appends') appendFileSync(path, `${line}\n`);
        else writeFileSync(style === 'replaces' ? `${path}~` : path, `${readFileSync(path, 'utf8')}${line}\n`);
        if (style === 'replaces') renameSync(`${path}~`, path);
      }
    };
    const ours = async () => {
      for (let n = 0; n < rounds; n++) {
        written.push(`m${n}.`);
        await chat.keyboard.type(` m${n}.`);
        await chat.keyboard.press('Control+s');
        await sleep(random.below(60));
      }
    };
    await Promise.all([theirs(), ours()]);
    await saved(chat);
    const everything = () => versions(host).map(bot.read).join('\n');
    await expect.poll(() => written.filter((piece) => !everything().includes(piece))).toEqual([]);
    if (style === 'appends') expect(everything().match(/[mt]\d+\./g)).toHaveLength(2 * rounds);
  });

test('edits outlive an absent host and a closed page, and merge when it is back', async ({ chat, bot, host }) => {
  await edit(chat, bot, 'top\n\nend');
  await host.stop();
  await chat.keyboard.type(' offline');
  await expect(pane(chat)).toContainText('kept on this device');
  await chat.keyboard.type(' too');
  await chat.goto('about:blank');
  bot.write('a.md', 'TOP\n\nend');
  await host.start();
  await chat.goto(host.url);
  await expect(editor(chat)).toHaveText('TOPend offline too');
  expect(bot.read('a.md')).toBe('TOP\n\nend offline too');
});

test('a file that has gone is not brought back unasked, and its text is not lost', async ({ chat, bot, host }) => {
  await edit(chat, bot, 'text');
  rmSync(pathOf(host, 'a.md'));
  await expect(pane(chat)).toContainText('moved or deleted');
  await chat.keyboard.type(' more');
  await chat.keyboard.press('Control+s');
  expect(bot.read('a.md')).toBeUndefined();
  await button(chat, 'Save it here again').click();
  await expect.poll(() => bot.read('a.md')).toBe('text more');

  chmodSync(pathOf(host, 'a.md'), 0o444);
  await editor(chat).press('!');
  await expect(pane(chat)).toContainText('is read-only');
  await chat.getByRole('tab').press('Delete');
  await expect(chat.getByRole('alert')).toContainText('kept as a (conflicted copy).md');
  expect(versions(host).map(bot.read)).toEqual(['text more!', 'text more']);
});

test("a file that is written again has its old form, and a window leaves another's draft alone", async ({
  chat,
  bot,
  host,
  context,
}) => {
  await edit(chat, bot, KOREAN_IN_EUC_KR);
  rmSync(pathOf(host, 'a.md'));
  await chat.keyboard.type('한');
  await expect(pane(chat)).toContainText('moved or deleted');
  const other = await context.newPage();
  await other.goto(`${host.url}/f/${encodeURIComponent(`${BOT}/readme.md`)}`);
  await saved(other);
  await other.close();
  expect(versions(host)).toEqual([]);
  await button(chat, 'Save it here again').click();
  await saved(chat);
  expect(bytes(host, 'a.md')).toEqual(Buffer.concat([KOREAN_IN_EUC_KR, KOREAN_IN_EUC_KR.subarray(0, 2)]));
});
