// What every measure is given.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Browser, Cookie, Page } from '@playwright/test';
import type { Model } from '../model/server.ts';
import { DESKTOP, pair, ready } from '../support/browser.ts';
import type { Host } from '../support/host.ts';
import { slowDown, watchTaps } from './page.ts';
import type { Row } from './rows.ts';

export interface Bench {
  host: Host;
  model: Model;
  browser: Browser;
  /** The address of the bot's conversations. */
  botUrl: string;
  runs: number;
  /** When set, pages run at 4x CPU, and this collects the time from each tap or key to the next frame. */
  taps?: number[];
  cookies?: Cookie[];
}

export function ms(name: string, samples: number[], target?: number, lead?: number): Row {
  return { name, unit: 'ms', samples, target, lead };
}

export const memoryMib = (pid?: number) => Number(execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`])) / 1024;

/** Without the pages of its program file, which the system can drop at any time. */
export const ownMemoryMib = (pid?: number) =>
  Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;

export async function open({ browser, host, taps }: Bench, url: string): Promise<Page> {
  const page = await (await browser.newContext(DESKTOP)).newPage();
  await pair(page, host);
  await page.goto(url);
  await ready(page);
  if (taps) await slowDown(page).then(() => watchTaps(page, taps));
  return page;
}
