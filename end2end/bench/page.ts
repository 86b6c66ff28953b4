// Timing on the page's own clock, up to the first frame that shows the result.
import type { Locator, Page } from '@playwright/test';

/** A source string, because the TypeScript loader adds helpers to functions that the page would not have. */
const WATCH = `(selector, text, last) => new Promise((resolve) => {
  const found = () => [...document.querySelectorAll(selector)].slice(-last).some((match) => match.textContent.includes(text));
  const check = () => found() && (observer.disconnect(), requestAnimationFrame(() => resolve(performance.now())));
  const observer = new MutationObserver(check);
  observer.observe(document, { childList: true, subtree: true, attributes: true, characterData: true });
  check();
})`;

/** Resolves once one of the `last` matches of `selector` holds `text`. */
export const watch = (selector: string, text: string, last = 1) =>
  `(${WATCH})(${JSON.stringify(selector)}, ${JSON.stringify(text)}, ${last})`;

/** Milliseconds from the first key or click of `act` until the last match of `selector` holds `text`. */
export async function timeAction(
  page: Page,
  selector: string,
  text: string,
  act: () => Promise<unknown>,
): Promise<number> {
  await page.evaluate(`{
    const began = new Promise((resolve) => ['keydown', 'click', 'input'].forEach((type) => addEventListener(type, (event) => resolve(event.timeStamp), { capture: true, once: true })));
    window.timing = began.then(async (start) => (await ${watch(selector, text)}) - start);
    undefined;
  }`);
  await act();
  // Not `waitForFunction`, which loads a large script into the page while it is being timed.
  return page.evaluate<number>(
    `Promise.race([timing, new Promise((_, fail) => setTimeout(fail, 60_000, 'timed out'))])`,
  );
}

/** The same for a click, after the pointer has rested on its target as briefly as a person's does. */
export async function timeClick(page: Page, selector: string, text: string, target: Locator): Promise<number> {
  await target.hover();
  await page.waitForTimeout(150);
  return timeAction(page, selector, text, () => page.mouse.down().then(() => page.mouse.up()));
}

export async function slowDown(page: Page): Promise<void> {
  await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: 4 });
}

/** Collects the browser's own measure of each tap and key, from the input to the next frame. */
export async function watchTaps(page: Page, taps: number[]): Promise<void> {
  await page.exposeFunction('tapped', (duration: number) => taps.push(duration));
  await page.evaluate(
    `new PerformanceObserver((list) => list.getEntries().forEach((entry) => entry.interactionId && tapped(entry.duration))).observe({ type: 'event', durationThreshold: 16 })`,
  );
}

/** Milliseconds that the page's main thread works during `work`. */
export async function mainThreadTime(page: Page, work: () => Promise<unknown>): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN;
  const before = await busy();
  await work();
  const spent = (await busy()) - before;
  await devtools.detach();
  return spent * 1000;
}

/** The longest task during `work`; 0 when none reaches the 50 ms at which browsers report one. */
export async function longestTask(page: Page, work: () => Promise<unknown>): Promise<number> {
  await page.evaluate(
    `window.longest = 0; new PerformanceObserver((list) => list.getEntries().forEach((task) => (longest = Math.max(longest, task.duration)))).observe({ type: 'longtask' })`,
  );
  await work();
  return page.evaluate<number>('window.longest');
}

/** For each key of `text`, the main thread's work from the key to the end of the frame that shows it. */
export async function keyTimes(page: Page, text: string): Promise<number[]> {
  const times = [];
  for (const letter of text) {
    const press = async () => {
      await page.keyboard.type(letter);
      await page.evaluate('new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))');
    };
    times.push(await mainThreadTime(page, press));
    await page.waitForTimeout(60);
  }
  return times;
}
