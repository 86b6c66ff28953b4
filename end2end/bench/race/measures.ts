// The measures that the peers are put through too.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { DESKTOP } from '../../support/browser.ts';
import { memoryMib, ms, ownMemoryMib, type Bench } from '../bench.ts';
import { markdown } from '../inputs.ts';
import { longestTask, mainThreadTime, slowDown, timeAction } from '../page.ts';
import { column, repeat, timed, type Row } from '../rows.ts';
import { newDevice, type Contender } from './contender.ts';
import { load } from './loading.ts';

const STREAM_MS = 6000;
/** A slowed page that is this far behind is not waited for. */
const PATIENCE_MS = 40_000;

async function begin({ browser }: Bench, contender: Contender): Promise<Page> {
  const page = await newDevice(browser, contender, DESKTOP);
  await contender.begin(page);
  return page;
}

/** Types, and pauses as a person would. Returns what sends it. */
async function type(page: Page, { selectors }: Contender, text: string): Promise<() => Promise<void>> {
  await page.locator(selectors.composer).first().fill(text);
  await sleep(1500);
  return () => page.locator(selectors.send).click();
}

async function start(bench: Bench, contender: Contender): Promise<Row[]> {
  const starts = await repeat(bench.runs, async () => {
    await contender.stop();
    return timed(() => contender.start());
  });
  await begin(bench, contender);
  await sleep(5000);
  return [
    ms('Start to first page', starts, 84, 5),
    {
      name: 'Host memory, idle with a tab open',
      unit: 'MiB',
      samples: [memoryMib(contender.pid)],
      target: 24,
      lead: 4,
    },
    { name: '  without its program file', unit: 'MiB', samples: [ownMemoryMib(contender.pid)], lead: 4 },
    { name: 'Installed size', unit: 'MB', samples: [contender.installedBytes() / 1e6], target: 53, lead: 4 },
  ];
}

export async function firstText(bench: Bench, contender: Contender): Promise<Row[]> {
  const page = await begin(bench, contender);
  const runs = await repeat(bench.runs, async (run) => {
    await contender.begin(page);
    return repeat(2, async (turn) => {
      const text = `answer-${run}-${turn}`;
      const send = await type(page, contender, bench.model.on(`question-${run}-${turn}`, { text }));
      const time = await timeAction(page, contender.selectors.answer, text, send);
      await sleep(500);
      return time;
    });
  });
  return [99, 49].map((target, turn) =>
    ms(
      `Send to first text, turn ${turn + 1}`,
      runs.map((times) => times[turn] ?? NaN),
      target,
    ),
  );
}

export async function stream(bench: Bench, contender: Contender, text = markdown(50_000)): Promise<Row[]> {
  const pieces = text.match(/.{1,16}/gsu) ?? [];
  const cue = bench.model.on('stream', { pieces, rate: (pieces.length * 1000) / STREAM_MS });
  const streamOnce = async (slow: boolean, measure: typeof longestTask) => {
    const page = await begin(bench, contender);
    const send = await type(page, contender, cue);
    if (slow) await slowDown(page);
    // Looking at every change would be charged to the product.
    const ended = `new Promise((resolve, fail) => {
      setTimeout(${slow ? 'resolve' : 'fail'}, ${STREAM_MS + PATIENCE_MS}, 'timed out');
      setInterval(() => [...document.querySelectorAll(${JSON.stringify(contender.selectors.answer)})].at(-1)?.textContent.includes('THE-END') && resolve(), 100);
    })`;
    const answer = () => send().then(() => page.evaluate(ended));
    let elapsed = 0;
    const measured = await measure(page, async () => (elapsed = await timed(answer)));
    await page.context().close();
    return { measured, elapsed };
  };
  const fast = contender.streams ? await repeat(3, () => streamOnce(false, mainThreadTime)) : [];
  const slow = await repeat(3, () => streamOnce(true, longestTask));
  return [
    ms('50 kB answer: main-thread CPU', column(fast, 'measured'), 956, 5),
    ms('The same at 4x CPU: longest task (0 is under 50)', column(slow, 'measured'), 50),
    ms(
      `The same at 4x CPU: behind the model at the end, up to ${PATIENCE_MS / 1000} s`,
      slow.map(({ elapsed }) => elapsed - STREAM_MS),
    ),
  ];
}

async function browse(bench: Bench, contender: Contender): Promise<Row[]> {
  const samples = await repeat(bench.runs, async () => {
    const page = await begin(bench, contender);
    const times = await contender.browse(page);
    await page.context().close();
    return times;
  });
  return [
    ms("The whole vault's file tree", column(samples, 'tree'), 45, 3),
    ms('Name search, key to result', column(samples, 'search'), 47, 4),
  ];
}

const memory = (_: Bench, { pid }: Contender): Promise<Row[]> =>
  Promise.resolve([
    { name: 'Host memory, after the above', unit: 'MiB', samples: [memoryMib(pid)], target: 63, lead: 4 },
  ]);

export const RACES: Record<string, (bench: Bench, contender: Contender) => Promise<Row[]>> = {
  start,
  load,
  claude: firstText,
  stream,
  browse,
  memory,
};
