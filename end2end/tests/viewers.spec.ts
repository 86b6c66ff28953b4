import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { listen } from '../support/programs.ts';
import { BOT, button, editor, expect, openFile, pane, saved, send, talk, test, treeRow } from './fixtures.ts';

const tabs = (page) => page.getByRole('tab');
const address = (host, route, name) => `${host.url}/${route}?${new URLSearchParams({ path: `${BOT}/${name}` })}`;

/** A server that stands for the outside world, and counts its visitors. */
async function outside() {
  const visits = [];
  const server = createServer((request, response) => (visits.push(request.url), response.end())).unref();
  return { url: `http://127.0.0.1:${await listen(server)}`, visits };
}

function silence(seconds) {
  const header = Buffer.from(
    '524946460000000057415645666d74201000000001000100401f0000401f0000010008006461746100000000',
    'hex',
  );
  header.writeUInt32LE(36 + 8000 * seconds, 4);
  header.writeUInt32LE(8000 * seconds, 40);
  return Buffer.concat([header, Buffer.alloc(8000 * seconds, 128)]);
}

test('a preview tab gives way, and one that is edited or double-clicked stays', async ({ chat, bot }) => {
  bot.write('a.md', 'a');
  await openFile(chat, 'readme.md');
  await openFile(chat, 'a.md');
  await editor(chat).press('x');
  await treeRow(chat, 'todo.md').dblclick();
  await openFile(chat, 'CLAUDE.md');
  await openFile(chat, 'readme.md');
  await expect(tabs(chat)).toHaveText(['a.md', 'todo.md', 'readme.md']);
  await tabs(chat).first().click();
  await editor(chat).press('Control+z');
  await saved(chat);
  expect(bot.read('a.md')).toBe('a');

  const opening = chat.waitForEvent('popup');
  await button(chat, 'Open in a new window').click();
  const popup = await opening;
  await editor(popup).press('y');
  await expect.poll(() => bot.read('a.md')).toBe('ya');
  await expect(popup).toHaveTitle('a.md');
  await expect(tabs(chat)).toHaveText(['todo.md', 'readme.md']);
});

test('a wikilink in an answer opens its note, and a missing note can be made', async ({ chat, bot, host, model }) => {
  host.write({
    '3. Area/Health/예산.md': `See [[계획#둘]] and [[아직]].`,
    '5. Archive/계획.md': `${'filler\n\n'.repeat(200)}## 둘\nhere`,
  });
  await send(chat, model.on('where', { text: 'In [[예산|the budget]], not [[nowhere]].' }));
  await expect(talk(chat)).toContainText('In the budget, not [[nowhere]].');
  await button(talk(chat), 'the budget').click();
  await editor(chat).getByText('계획').click();
  await expect(editor(chat).getByText('here', { exact: true })).toBeInViewport();
  await tabs(chat).first().click();
  await editor(chat).getByText('아직').click();
  await button(chat, 'Create').click();
  await expect(tabs(chat).last()).toHaveText('아직.md');
  expect([host.read('3. Area/Health/아직.md'), bot.read('아직.md')]).toEqual(['', undefined]);
});

test('pictures, sound and PDFs show, and follow the disk', async ({ chat, bot, host, context }) => {
  const svg = (width) =>
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"><script>document.title='ran'</script></svg>`;
  bot.write('a.svg', svg(20));
  await openFile(chat, 'a.svg');
  await expect(pane(chat).locator('img')).toHaveJSProperty('naturalWidth', 20);
  bot.write('a.svg', svg(30));
  await expect(pane(chat).locator('img')).toHaveJSProperty('naturalWidth', 30);
  const other = await context.newPage();
  await other.goto(address(host, 'file', 'a.svg'));
  expect(await other.title()).not.toBe('ran');

  await other.goto('about:blank');
  await other.setContent('<h1>임대차 계약</h1>');
  bot.write('a.pdf', await other.pdf());
  await other.close();
  await openFile(chat, 'a.pdf');
  await expect(pane(chat)).toContainText(/임대차\s*계약/);

  bot.write('a.wav', silence(3));
  await openFile(chat, 'a.wav');
  await expect(pane(chat).locator('audio')).toHaveJSProperty('duration', 3);
  const part = await chat.request.get(address(host, 'file', 'a.wav'), { headers: { range: 'bytes=8-11' } });
  expect([part.status(), await part.text()]).toEqual([206, 'WAVE']);
  bot.write('a.mp4', 'not a film');
  await openFile(chat, 'a.mp4');
  await expect(pane(chat)).toContainText('This browser cannot show this file.Download');
});

test('a table shows in any usual separator and encoding, as text, and its source is edited', async ({ chat, bot }) => {
  bot.write(
    'a.csv',
    Buffer.concat([
      Buffer.from('c7d1b1db3bb9aebcad', 'hex'),
      Buffer.from(`\r\n"<b>a;b</b>";1,5\r\n${'x;1\r\n'.repeat(300)}`),
    ]),
  );
  await openFile(chat, 'a.csv');
  await expect(pane(chat).locator('tr:nth-child(-n+2) > *')).toHaveText(['한글', '문서', '<b>a;b</b>', '1,5']);
  await button(chat, 'Show more (102)').click();
  await expect(pane(chat).locator('tr')).toHaveCount(302);
  await button(chat, 'Source').click();
  await editor(chat).press('!');
  await button(chat, 'View').click();
  await expect(pane(chat).locator('th').first()).toHaveText('!한글');
});

test('a table that is too large to edit still shows, wherever a read cuts a letter', async ({ chat, bot }) => {
  bot.write('large.csv', `이름,값\n${'가나다라마바사,12\n'.repeat(400_000)}`);
  await openFile(chat, 'large.csv');
  await expect(pane(chat).locator('tr:nth-child(-n+2) > *')).toHaveText(['이름', '값', '가나다라마바사', '12']);
  await button(chat, 'Show more').click();
  await expect(pane(chat).locator('tr')).toHaveCount(600);

  bot.write('large.csv', `whole,1\n${'x'.repeat(9e6)},2\n`);
  await expect(pane(chat)).toContainText('A table shows up to its first 8 M');
  await expect(pane(chat).locator('tr')).toHaveText(['whole1']);
});

test('a page has no origin and no network, and no scripts until asked', async ({ device, bot, host, context }) => {
  const { url, visits } = await outside();
  const script = `document.body.append(origin); fetch('${url}/fetch'); fetch('/api/status', {method: 'POST'}); onclick = () => (location = '${url}/away')`;
  bot.write(
    'a.html',
    `<h1 style="color: red">제목</h1><img src="${url}/img"><link rel=stylesheet href="${url}/css"><script>${script}</script>`,
  );
  // The page breaches its policy on purpose, which the usual fixture would report.
  await context.addCookies(await (await device()).context().cookies());
  const page = await context.newPage();
  await page.goto(`${host.url}/f/${encodeURIComponent(`${BOT}/a.html`)}`);
  const body = page.frameLocator('iframe').locator('body');
  await expect(body.locator('h1')).toHaveCSS('color', 'rgb(255, 0, 0)');
  await expect(body).toHaveText('제목', { useInnerText: true });
  await button(page, 'Run its scripts').click();
  await expect(body).toHaveText(/제목\s*null/, { useInnerText: true });
  const refusal = page.waitForEvent('console', (message) => message.text().includes('frame-src'));
  await body.click();
  await refusal;
  await page.goto(`${address(host, 'page', 'a.html')}&scripts=true`);
  await expect(page.locator('body')).toHaveText('제목', { useInnerText: true });
  expect(visits).toEqual([]);
});

test.describe(() => {
  test.use({ linkIcons: true });
  test('a link shows an icon only from the cache, and a private address is never asked for one', async ({
    chat,
    bot,
    host,
  }) => {
    const { url, visits } = await outside();
    mkdirSync(join(host.data, 'state/site-icons'));
    writeFileSync(
      join(host.data, 'state/site-icons/known.example'),
      Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64'),
    );
    bot.write('a.md', `\n[a](https://known.example/x) [b](${url}/y) ![c](${url}/z.png)\n`);
    const icon = (site) => chat.waitForResponse((response) => response.url().includes(`site-icon?site=${site}`));
    const icons = Promise.all(['known.example', '127'].map(icon));
    await openFile(chat, 'a.md');
    expect((await icons).map((response) => response.headers()['content-type'])).toEqual([
      'image/x-icon',
      'image/svg+xml',
    ]);
    await host.call('visit-site', { url });
    expect(visits).toEqual([]);
  });
});
