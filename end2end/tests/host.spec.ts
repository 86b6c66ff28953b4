import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countBytes, pair, ready } from '../support/browser.ts';
import { BINARY } from '../support/host.ts';
import { FIRST_LOAD_BUDGET_BYTES, PREFETCH_BUDGET_BYTES } from '../bench/rows.ts';
import { BOT, button, expect, test } from './fixtures.ts';

test('with no vault, the paired owner creates one in the browser', async ({ page, coldHost: host }) => {
  await host.start([]);
  expect(await host.cli('status')).toMatchObject({ url: host.url, vault: null });
  await pair(page, host);
  await page.getByLabel('Vault folder').fill(host.root);
  await button(page, 'Use this folder').click();
  await expect(page.getByRole('alert')).toContainText('overlaps');
  await page.getByLabel('Vault folder').fill('~/내 노트');
  await button(page, 'Create vault').click();
  await page.getByRole('button', { name: /^PARA/ }).click();
  await button(page, 'Not now').click();
  await expect(page.locator('.who')).toHaveText('Orchestrator');
  expect(readdirSync(join(host.home, '내 노트'))).toEqual(
    expect.arrayContaining(['1. Inbox', '5. Archive', 'CLAUDE.md']),
  );
  await host.stop();
  await host.start([]);
  expect((await host.cli('status')).vault).toBe(join(host.home, '내 노트'));
});

test('an existing vault is chosen by browsing, and gains only our folder', async ({ page, coldHost: host }) => {
  mkdirSync(join(host.home, 'Notes/Work'), { recursive: true });
  await host.start([]);
  await pair(page, host);
  await button(page, 'Notes').click();
  await expect(button(page, 'Work')).toBeVisible();
  await button(page, 'Use this folder').click();
  await expect(page.locator('.who')).toBeVisible();
  expect(readdirSync(join(host.home, 'Notes')).sort()).toEqual(['.folderbot', 'Work']);
});

test('a code can be typed, works once, and the device can be unpaired', async ({ page, host, browser }) => {
  const { url, code } = await host.cli('pair');
  await page.goto(`${host.url}/b/orchestrator`);
  await page.getByLabel('Pairing code').fill(code.replace('-', ' '));
  await button(page, 'Pair').click();
  await ready(page);
  expect(await page.evaluate(() => document.cookie)).toBe('');

  const other = await browser.newPage();
  await other.goto(url);
  await expect(other.getByRole('alert')).toContainText('wrong, used or expired');
  await button(page, 'Settings').click();
  await button(page, 'Security').click();
  await button(page, 'Pair another device').click();
  await other.goto(await page.locator('.pairing .mono').textContent());
  await ready(other);
  expect(other.url()).toBe(`${host.url}/`);

  const devices = await host.cli('devices');
  expect(await host.cli('devices', '--revoke', devices[1].id)).toEqual([devices[0]]);
  await expect(other.getByLabel('Pairing code')).toBeVisible();
  await button(page, 'Rename').click();
  await page.getByLabel('Name', { exact: true }).fill('<b>서재</b>');
  await page.keyboard.press('Enter');
  await expect(page.locator('.device')).toContainText(/<b>서재<\/b>This device/);
  await button(page, 'Unpair').click();
  await expect(page.getByLabel('Pairing code')).toBeVisible();
  await other.close();
});

test('the data directory is private, and neither log nor database holds a credential', async ({ chat, host, bot }) => {
  const { code } = await host.cli('pair');
  await bot.say('a private message');
  const [{ value: cookie }] = await chat.context().cookies();
  expect(readdirSync(join(host.data, 'state/tickets'))).toEqual([]);
  expect(statSync(host.data).mode & 0o777).toBe(0o700);
  expect(host.log()).toContain('device paired');
  const database = ['db', 'db-wal']
    .map((end) => readFileSync(join(host.data, `state/folderbot.${end}`), 'latin1'))
    .join();
  for (const secret of [code, cookie, 'not-a-real-key']) expect(host.log() + database).not.toContain(secret);
  expect(host.log()).not.toContain('a private message');
});

test("an API key in the host's environment does not reach a worker", async ({ coldHost: host, model, move }) => {
  Object.assign(host.env, { OPENAI_API_KEY: 'metered', ANTHROPIC_AUTH_TOKEN: 'metered', MY_SETTING: 'passed' });
  host.write({ 'a/': '' });
  await host.start();
  await host.cli('start', 'a');
  const { text } = await host.cli(
    'send',
    'a',
    model.on('go', move.run('env'), { text: '$RESULT' }),
    '--wait',
    '--mode',
    'all',
  );
  expect(text).toContain('MY_SETTING=passed');
  expect(text).not.toMatch(/metered|FOLDERBOT_DATA_DIR/);
});

test('a second host says who holds the data directory', async ({ host }) => {
  expect(await host.run(['serve', '--port', '0'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`process ${host.process.pid}, ${host.url}`),
  });
});

test('the command line names the cause of each failure', async ({ host, bot }) => {
  const failures = [
    [['start', 'nowhere'], '“nowhere” was not found'],
    [['start', '../home'], 'outside the vault'],
    [['start', '.folderbot'], 'hidden folder'],
    [['stop', '.'], 'orchestrator is always there'],
    [['send', '3. Area/Health', 'hi'], 'not an active bot'],
    [['send', BOT, ' '], 'text is empty'],
    [['send', BOT, 'hi', '--session', bot.id], 'no such session'],
    [['log', '../x'], 'an id is'],
    [['answer', 'abc', 'allow'], 'no such request'],
    [['status', '--data-dir', host.home], 'No host is running'],
    [['serve', '--data-dir', join(host.root, 'other'), '--port', new URL(host.url).port], 'Cannot listen on port'],
    [
      ['serve', '--data-dir', join(host.root, 'other'), '--port', '0', '--vault', join(host.root, 'typo')],
      'typo” was not found',
    ],
  ];
  for (const [args, cause] of failures) {
    const { status, stderr } = await host.run(args);
    expect([status > 0, stderr]).toEqual([true, expect.stringContaining(cause)]);
  }
  expect((await host.run(['start', 'nowhere'], { LANG: 'ko_KR.UTF-8' })).stderr).toContain('찾을 수 없어요');
});

test("an agent's text cannot drive the terminal", async ({ host, bot, model }) => {
  const { session } = await bot.say(model.on('go', { text: 'a\u001b[2Jb' }));
  expect((await host.run(['log', session])).stdout).toBe('user\tgo\nassistant\ta\ufffd[2Jb\n');
});

test('init appends the rules once, and gives only an empty vault its folders', async ({ coldHost: host }) => {
  host.write({ 'AGENTS.md': '\ufeffmine\r\n' });
  await host.cli('init', host.vault);
  const installed = host.read('AGENTS.md');
  expect(installed).toMatch(/^\ufeffmine\r\n\r\n## Folder rules\r\n/);
  expect(await host.cli('init', host.vault, '--preset', 'johnny-decimal')).toEqual({ written: null });
  expect([readdirSync(host.vault), host.read('AGENTS.md')]).toEqual([['AGENTS.md'], installed]);
  await host.cli('init', join(host.root, 'fresh'), '--preset', 'johnny-decimal');
  expect(readdirSync(join(host.root, 'fresh/00-09 System'))).toEqual(['01 Inbox', '09 Archive']);
});

test('a mistake in config.toml names its line', async ({ coldHost: host }) => {
  writeFileSync(join(host.data, 'config.toml'), '\ufeff# mine\r\nprot = 1\r\n');
  expect((await host.run(['serve'])).stderr).toMatch(/config.toml, line 2: unknown field `prot`/);
});

test('a vault file cannot run as the app, and paths cannot leave the vault', async ({ chat, host, bot }) => {
  bot.write('page.html', '<script>1</script>');
  const get = (path) => chat.request.get(`${host.url}/file?path=${encodeURIComponent(path)}`);
  expect((await get(`${BOT}/page.html`)).headers()).toMatchObject({
    'content-disposition': 'attachment',
    'content-security-policy': expect.stringContaining('sandbox'),
  });
  expect(await (await get('../data/config.toml')).text()).toContain('outside the vault');
});

test('a first load stays within its budget', async ({ chat, bot }) => {
  test.skip(!BINARY.includes('/release/'), 'only the release build is compressed');
  for (let turn = 0; turn < 10; turn++) await bot.say(`message ${turn}`);
  const received = await countBytes(chat);
  // The panel and the dialogs are fetched once the conversation is usable.
  await chat.reload();
  await expect.poll(() => received((url) => url.includes('split_sheets'))).toBeGreaterThan(0);
  const untilUsable = received((url) => !/split_|chunk_/.test(url));
  expect(untilUsable).toBeGreaterThan(50_000);
  expect(untilUsable).toBeLessThan(FIRST_LOAD_BUDGET_BYTES);
  expect(received(() => true) - untilUsable).toBeLessThan(PREFETCH_BUDGET_BYTES);
});
