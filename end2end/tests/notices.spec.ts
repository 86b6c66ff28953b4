import { simpleParser } from 'mailparser';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { SMTPServer } from 'smtp-server';
import { DESKTOP, ready } from '../support/browser.ts';
import {
  answers,
  BOT,
  button,
  card,
  choose,
  expect,
  idle,
  onBothAgents,
  openSettings,
  send,
  talk,
} from './fixtures.ts';
import { deliver, press, setHidden, shown, test } from './pushes.ts';

const openNotices = async (host) => (await host.cli('notices')).filter(({ open }) => open).map(({ kind }) => kind);
const minuteOfDay = (fromNow) => Math.floor(Date.now() / 60_000 + fromNow) % 1440;

onBothAgents(() => {
  test('an ask is pushed encrypted and signed, is shown, and its button answers it', async ({
    phone,
    service,
    host,
    bot,
    model,
    move,
  }) => {
    const { session } = await bot.say(model.on('go', move.write('장부.md', 'x\n'), { text: '적었어요' }));
    await expect.poll(service.texts).toEqual(['Wants to change a file: 장부.md']);
    const [push] = service.received;
    const navigate = `${host.url}/b/${bot.id}/${session}`;
    expect(push).toMatchObject({ web_push: 8030, app_badge: 1, notification: { title: '2026-12_회계', navigate } });
    expect(push.headers).toMatchObject({ urgency: 'high', ttl: '86400', 'content-encoding': 'aes128gcm' });
    expect(push.body.readUInt32BE(16)).toBe(4096);
    expect([...Buffer.from(push.vapid.key, 'base64url')]).toEqual(await phone.evaluate('subscribedWith'));
    expect(push.vapid.claims.sub).toMatch(/^https:/);
    expect(push.vapid.claims.exp - Date.now() / 1000).toBeLessThan(86_400);

    await deliver(phone, push);
    await expect
      .poll(() => shown(phone))
      .toEqual([{ title: '2026-12_회계', body: push.notification.body, actions: ['Allow', 'Deny'] }]);
    await press(phone, 'allow');
    await expect.poll(() => bot.read('장부.md')).toBe('x\n');
    await expect.poll(service.texts).toContain('Done: 적었어요');
    expect(await openNotices(host)).toEqual(['done']);
  });
});

test('a tap opens the card, a long command has no buttons, and what is handled elsewhere goes', async ({
  phone,
  service,
  bot,
  model,
  move,
}) => {
  await button(phone, 'Close').tap();
  await bot.say(model.on('go', move.run(`touch ${'긴'.repeat(3000)}`)));
  await expect.poll(() => service.received).toHaveLength(1);
  expect(service.received[0].body.length).toBeLessThanOrEqual(4096);
  await deliver(phone, service.received[0]);
  await expect.poll(() => shown(phone)).toMatchObject([{ actions: [] }]);
  await press(phone, '');
  await expect(talk(phone).locator('.ask')).toBeVisible();
  await deliver(phone, service.received[0]);
  await expect.poll(() => shown(phone)).toHaveLength(1);
  await bot.answer('deny');
  await expect.poll(() => shown(phone)).toEqual([]);
});

test('nothing is pushed for a conversation that is being watched', async ({
  phone,
  service,
  chat,
  host,
  bot,
  model,
  move,
}) => {
  await expect(chat.locator('link[rel=icon]')).toHaveAttribute('href', /^data:/);
  await send(chat, model.on('go', move.write('a.md', 'x'), { text: 'written' }));
  await expect(card(chat)).toBeVisible();
  await chat.waitForTimeout(2500);
  await button(card(chat), 'Allow').click();
  await expect(answers(chat).last()).toHaveText('written');
  await expect.poll(() => openNotices(host)).toEqual([]);

  await setHidden(chat, true);
  await bot.say('unseen');
  await expect.poll(service.texts).toEqual(['Done: echo: unseen']);
  await expect(phone.locator('[data-news]:visible')).toHaveCount(1);
  await setHidden(chat, false);
  await expect(phone.locator('[data-news]')).toHaveCount(0);
});

test('mutes and quiet hours let only an ask pass, and the night comes as one push', async ({
  phone,
  service,
  host,
  bot,
  model,
  move,
}) => {
  test.slow();
  await (await openSettings(phone, 'Notifications')).getByRole('switch', { name: '2026-12_회계' }).tap();
  await expect.poll(async () => (await host.call('preferences', {})).muted).toEqual([bot.id]);
  await bot.say('muted');
  await bot.say(model.on('ask', move.run('touch a'), { text: 'muted too' }));
  await expect.poll(service.texts).toEqual(['Wants to run a command: touch a']);
  await bot.answer('deny');
  await host.call('prefer', { preference: { Mute: [bot.id, false] } });

  host.configure({ extra: `timezone = "UTC"\npush_hosts = ["${service.origin}"]` });
  await host.call('prefer', { preference: { Night: [minuteOfDay(-60), minuteOfDay(1.3)] } });
  await host.call('prefer', { preference: { QuietAtNight: true } });
  await bot.say('one', '--new');
  await bot.say('two', '--new');
  expect(service.received).toHaveLength(1);
  await expect.poll(service.texts, { timeout: 100_000 }).toHaveLength(2);
  expect(service.received[1].notification).toMatchObject({
    title: '2 notices while it was quiet',
    body: expect.stringMatching(/one\n.*two/),
  });
});

test('a busy service is tried again, a refusal is shown, and a gone device gets no more', async ({
  phone,
  service,
  host,
  bot,
}) => {
  service.answers.push([429, { 'retry-after': '1' }]);
  await bot.say('hello');
  await expect.poll(service.texts).toEqual(['Done: echo: hello', 'Done: echo: hello']);
  service.answers.push([307, { location: `${service.origin}/elsewhere` }], [403], [410]);
  for (const result of ['failed: 307', 'failed: 403 the reason']) {
    await button(phone, 'Send a test').click();
    await expect(phone.getByRole('dialog')).toContainText(result);
  }
  expect(await host.cli('doctor')).toContainEqual(expect.objectContaining({ check: 'push', state: 'warn' }));
  await button(phone, 'Send a test').click();
  await expect(phone.getByRole('switch', { name: 'Pushes' })).not.toBeChecked();
  expect(service.received.map(({ path }) => path)).toEqual(Array(5).fill('/push/1'));

  host.configure({});
  await phone.getByRole('switch', { name: 'Pushes' }).tap();
  await expect(phone.getByRole('alert').first()).toContainText('not a known push service');
});

test('a question is pushed in every mode, and not tried again for a device that was unpaired', async ({
  phone,
  service,
  host,
  bot,
  model,
  move,
}) => {
  await button(phone, 'Close').tap();
  service.answers.push([429, { 'retry-after': '2' }]);
  await bot.say(model.on('go', move.question('Which?', ['A', 'B'])), '--mode', 'all');
  await expect.poll(service.texts).toEqual([expect.stringContaining('Which?')]);
  await host.cli('devices', '--revoke', (await host.cli('devices'))[0].id);
  await sleep(3000);
  expect(service.received).toHaveLength(1);
});

test('an open tab tells with a sound, a notification and its face, and the centre filters', async ({
  host,
  bot,
  model,
  move,
  device,
}) => {
  await host.call('prefer', { preference: { QuietAtNight: false } });
  const page = await device({ ...DESKTOP, serviceWorkers: 'allow', permissions: ['notifications'] });
  await page.evaluate(async () => {
    window.tones = 0;
    OscillatorNode.prototype.start = () => window.tones++;
    await navigator.serviceWorker.ready;
  });
  const leave = move.run("echo '- [ ] Sign it <!-- bot -->' >> todo.md");
  await bot.say(model.on('leave', leave, { text: 'left' }), '--mode', 'all');
  await expect(page.getByRole('alert')).toContainText('2026-12_회계: Left you a to-do: Sign it');
  await setHidden(page, true);
  await bot.say(model.on('go', move.run('touch a')), '--new');
  await expect(page).toHaveTitle('(1) Folder Bot');
  await expect.poll(() => shown(page)).toMatchObject([{ body: 'Wants to run a command: touch a' }]);
  expect(await page.evaluate('tones')).toBeGreaterThanOrEqual(2);
  await expect(page.locator('link[rel=icon]')).toHaveAttribute('href', /coral%20asking/);

  await setHidden(page, false);
  await button(page, 'Notices').click();
  await expect(page.locator('.notice-row')).toHaveCount(3);
  await button(page, 'Mark all read').click();
  await expect.poll(() => openNotices(host)).toEqual(['needs-you']);
  await button(page, 'Quiet for an hour').click();
  await expect(page.getByRole('button', { name: /^End quiet/ })).toBeVisible();
  await button(page, 'Needs you').click();
  await page.locator('.notice-row').click();
  await expect(card(page)).toContainText('touch a');
  await button(page, 'Bot options').click();
  await choose(page, 'Mute');
  await expect.poll(async () => (await host.call('preferences', {})).muted).toEqual([bot.id]);
});

test('a turn that the host did not survive is a problem', async ({ host, bot, model }) => {
  await bot.post(model.on('work', { text: 'a b c d e f g h', rate: 0.2 }));
  await expect.poll(() => model.prompts).toHaveLength(1);
  await host.stop('SIGKILL');
  await host.start();
  expect(await host.cli('notices')).toMatchObject([{ kind: 'problem', text: expect.stringContaining('host stopped') }]);
});

test('the digest reaches an SMTP server in the morning, and on request', async ({ chat, host, bot, model, move }) => {
  test.slow();
  const mails = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    onAuth: ({ username, password }, _, done) =>
      done(password === 'p@ss word' ? null : new Error('Bad login'), { user: username }),
    onData: (stream, _, done) => void simpleParser(stream).then((mail) => done(null, mails.push(mail) && 'OK')),
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address();
  const mail = (password) =>
    host.configure({
      extra: `timezone = "UTC"\n[mail]\nhost = "127.0.0.1"\nport = ${port}\nuser = "me"\npassword = "${password}"\nto = "me@example.com"\nlanguage = "ko"`,
    });
  mail('wrong');
  await bot.say(model.on('first', { text: 'Bcc: other@example.com\n.\n끝' }));
  await idle(chat);
  await bot.say(model.on('go', move.run('touch 메모')), '--new');
  const settings = await openSettings(chat, 'Notifications');
  await button(settings, 'Send now').click();
  await expect(settings.getByRole('alert')).toContainText('Bad login');
  mail('p@ss word');
  await button(settings, 'Send now').click();
  await expect.poll(() => mails).toHaveLength(1);
  expect(mails[0]).toMatchObject({
    subject: 'Folder Bot: 2026-12_회계: 답을 기다려요.',
    to: { text: 'me@example.com' },
  });
  expect(mails[0].text).toMatch(
    new RegExp(`touch 메모\n  ${host.url}/b/${bot.id}/.*완료: Bcc: other@example.com.*오늘 [\\d.]+k 토큰`, 's'),
  );

  await host.call('prefer', { preference: { Night: [0, minuteOfDay(1.05)] } });
  await expect.poll(() => mails, { timeout: 80_000 }).toHaveLength(2);
  await host.stop();
  await host.start();
  await ready(chat);
  expect([mails.length, mails[1].text]).toEqual([2, expect.stringContaining(BOT.slice(12))]);
  server.close();
});

test('an ask outlasts newer notices, and ending a quiet hour releases what it held', async ({
  phone,
  service,
  host,
  bot,
  model,
  move,
}) => {
  test.slow();
  await phone.close();
  await bot.say(model.on('go', move.run('touch a')));
  await expect.poll(() => service.received).toHaveLength(1);
  await host.call('prefer', { preference: { QuietForAnHour: true } });
  for (let turn = 0; turn < 21; turn++) await bot.say(`task ${turn}`, '--new');
  expect((await host.call('overview', {})).notices.at(-1).kind).toBe('needs-you');
  await host.call('prefer', { preference: { QuietForAnHour: false } });
  await expect.poll(() => service.received).toHaveLength(2);
});
