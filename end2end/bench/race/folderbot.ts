import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Page } from '@playwright/test';
import type { Agent } from '../../model/moves.ts';
import { pair, ready } from '../../support/browser.ts';
import { BINARY } from '../../support/host.ts';
import type { Bench } from '../bench.ts';
import { BOT, extendSession, NEEDLE } from '../inputs.ts';
import { timeAction, timeClick } from '../page.ts';
import type { Contender } from './contender.ts';

export class FolderBot implements Contender {
  readonly name = 'Folder Bot';
  readonly selectors = { composer: '.composer textarea', send: '.send', answer: '.answer' };
  readonly streams = true;
  readonly #bench: Bench;
  readonly #agent: Agent;

  constructor(bench: Bench, agent: Agent = 'claude') {
    this.#bench = bench;
    this.#agent = agent;
  }

  get url(): string {
    return this.#bench.host.url;
  }

  get frontPort(): number {
    return Number(new URL(this.url).port);
  }

  get pid(): number | undefined {
    return this.#bench.host.process?.pid;
  }

  installedBytes(): number {
    return statSync(BINARY).size;
  }

  async start(): Promise<void> {
    await this.#bench.host.start();
    await (await this.#bench.host.fetch('/')).text();
  }

  stop(): Promise<void> {
    return this.#bench.host.stop();
  }

  async publishAt(origin: string): Promise<void> {
    await this.stop();
    this.#bench.host.configure({ agents: ['claude', 'codex'], extra: `public_url = "${origin}"` });
    await this.start();
  }

  /** Paired elsewhere, so that nothing is cached yet. A cookie holds for every port. */
  async signIn(context: BrowserContext): Promise<void> {
    this.#bench.cookies ??= await this.#pair();
    await context.addCookies(this.#bench.cookies);
  }

  async #pair() {
    const page = await this.#bench.browser.newPage();
    await pair(page, this.#bench.host);
    const cookies = await page.context().cookies();
    await page.close();
    return cookies;
  }

  async conversation(messages: number): Promise<(origin: string) => string> {
    const { host, botUrl } = this.#bench;
    const { session } = await host.cli<{ session: string }>(
      'send',
      BOT,
      'hello',
      '--new',
      '--wait',
      '--agent',
      'claude',
    );
    await host.stop();
    extendSession(host, session, messages);
    await host.start();
    return (origin) => `${origin}${new URL(botUrl).pathname}/${session}`;
  }

  async begin(page: Page): Promise<void> {
    await page.goto(`${this.#bench.botUrl}/new`);
    await ready(page);
    await page.getByLabel('Agent', { exact: true }).selectOption(this.#agent);
  }

  async browse(page: Page): Promise<{ tree: number; search: number }> {
    await this.begin(page);
    await sleep(1000);
    const tree = await timeClick(page, '[role=tree]', '5. Archive', page.locator('.bot-row').first());
    await page.keyboard.press('Control+p');
    await page.getByRole('dialog').getByRole('textbox').waitFor();
    await sleep(300);
    return { tree, search: await timeAction(page, '.hits', NEEDLE, () => page.keyboard.insertText('zebra')) };
  }
}
