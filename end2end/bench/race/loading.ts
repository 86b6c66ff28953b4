// Opening a conversation by link, until a message that is typed then is delivered.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { DESKTOP, PHONE } from '../../support/browser.ts';
import { ms, type Bench } from '../bench.ts';
import { messageText } from '../inputs.ts';
import { slowDown, watch } from '../page.ts';
import { FIRST_LOAD_BUDGET_BYTES, repeat, type Row } from '../rows.ts';
import { newDevice, type Contender } from './contender.ts';
import { Link } from './link.ts';

/** Types as soon as there is a field, presses Send until the field is emptied, and gives the time of the last press. */
const SEND = `({ composer, send }, message, notBefore) => new Promise((resolve) => {
  let pressed;
  const timer = setInterval(() => {
    const [field, button] = [document.querySelector(composer), document.querySelector(send)];
    if (!field?.checkVisibility() || field.disabled || performance.now() < notBefore) return;
    if (!(field.value ?? field.textContent).includes(message)) {
      if (pressed) return clearInterval(timer), resolve(pressed);
      field.focus();
      document.execCommand('insertText', false, message);
    } else if (button && !button.disabled) (pressed = performance.now()), button.click();
  }, 20);
})`;
const PAINTED = `new Promise((resolve) => new PerformanceObserver((list) => resolve(list.getEntries().at(-1).startTime)).observe({ type: 'paint', buffered: true }))`;

/** Opens `url` with `script` running from its first byte, and gives what that resolves to. */
async function visit<T>(page: Page, url: string, script: string): Promise<T> {
  await page.goto('about:blank');
  const added = await page.addInitScript(`window.visit = ${script}`);
  await page.goto(url, { waitUntil: 'commit' });
  const result = await page.evaluate<T>(
    `Promise.race([visit, new Promise((_, fail) => setTimeout(fail, 90_000, 'timed out'))])`,
  );
  await added.dispose();
  return result;
}

/** The answer to what is being sent may come before the history does. */
const shown = ({ selectors }: Contender, text: string) =>
  `Promise.all([${watch(selectors.answer, text, 2)}, ${PAINTED}]).then((times) => Math.max(...times))`;

export async function load(bench: Bench, contender: Contender): Promise<Row[]> {
  const link = await Link.open(contender.frontPort);
  await contender.publishAt?.(link.url);
  const [short, long] = [await contender.conversation(20), await contender.conversation(10_000)];
  let latest = messageText(20);
  // A product may take a message and lose it. It is then given more time.
  const openAndSend = async (
    page: Page,
    notBefore = 0,
  ): Promise<{ visible: number; usable: number; bytes: number }> => {
    const [message, before] = [randomUUID(), link.bytes];
    const send = `(${SEND})(${JSON.stringify(contender.selectors)}, '${message}', ${notBefore})`;
    const [visible, usable] = await visit<[number, number]>(
      page,
      short(link.url),
      `Promise.all([${shown(contender, latest)}, ${send}])`,
    );
    const bytes = link.bytes - before;
    const answer = page.locator(contender.selectors.answer, { hasText: `echo: ${message}` });
    if (await answer.waitFor({ timeout: 20_000 }).catch(() => 'lost')) return openAndSend(page, usable + 100);
    latest = message;
    await sleep(1500);
    return { visible, usable, bytes };
  };

  // This also warms the server and fills the proxy.
  const desktop = await newDevice(bench.browser, contender, DESKTOP);
  const [, ...longLoads] = await repeat(bench.runs + 1, async () => {
    await sleep(1000);
    return visit<number>(desktop, long(link.url), shown(contender, messageText(10_000)));
  });
  await desktop.context().close();
  const visits = await repeat(bench.runs + 1, async (run) => {
    const phone = await newDevice(bench.browser, contender, PHONE);
    await slowDown(phone);
    link.isSlow = run > 0;
    const cold = await openAndSend(phone);
    await link.untilQuiet();
    const warm = await openAndSend(phone);
    await phone.context().close();
    return { cold, warm };
  });
  link.close();
  await contender.publishAt?.(contender.url);
  const of = (pick: (visit: (typeof visits)[number]) => number) => visits.slice(1).map(pick);
  return [
    {
      name: 'Bytes until a conversation is usable, cold',
      unit: 'kB',
      samples: of(({ cold }) => cold.bytes / 1000),
      target: FIRST_LOAD_BUDGET_BYTES / 1000,
    },
    ms(
      'Slow phone, cold: messages visible',
      of(({ cold }) => cold.visible),
      1000,
    ),
    ms(
      'Slow phone, cold: can send',
      of(({ cold }) => cold.usable),
      2000,
    ),
    ms(
      'Slow phone, warm: messages visible and can send',
      of(({ warm }) => Math.max(warm.visible, warm.usable)),
      667,
      3,
    ),
    ms('Open a 10,000-message conversation by link', longLoads, 178, 3),
  ];
}
