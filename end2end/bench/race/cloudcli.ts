import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { programOf } from '../../support/agents.ts';
import { messageText, NEEDLE } from '../inputs.ts';
import { timeAction, timeClick } from '../page.ts';
import type { Contender } from './contender.ts';
import { bytesOf, install, Peer } from './peer.ts';

export const installCloudCli = () =>
  install('@cloudcli-ai/cloudcli', '1.37.3', (modules) =>
    execFileSync('npm', ['run', 'build-release'], {
      cwd: join(modules, 'better-sqlite3'),
      env: { ...process.env, npm_config_nodedir: dirname(dirname(process.execPath)) },
      stdio: 'ignore',
    }),
  );

export class CloudCli extends Peer implements Contender {
  readonly name = 'CloudCLI';
  readonly selectors = { composer: 'textarea', send: 'button[aria-label=Send]', answer: '.chat-message.assistant' };
  readonly streams = false;
  readonly #modules = installCloudCli();
  #token = '';

  protected programs = () => ({});
  protected localStorage = () => ({ 'auth-token': this.#token });

  /** Not through its wrapper, which asks the registry for news at each start. */
  protected launch(port: string) {
    return {
      command: [process.execPath, join(this.#modules, '@cloudcli-ai/cloudcli/dist-server/server/index.js')],
      env: {
        HOST: '127.0.0.1',
        SERVER_PORT: port,
        WORKSPACES_ROOT: this.bench.host.root,
        CLAUDE_CLI_PATH: programOf('claude'),
      },
    };
  }

  protected async setUp(): Promise<void> {
    const account = { username: 'owner', password: randomUUID() };
    this.#token = (await this.call<{ token: string }>('/api/auth/register', account)).token;
    this.headers = { authorization: `Bearer ${this.#token}` };
    await this.call('/api/user/complete-onboarding', {});
    for (const path of [this.folder, this.bench.host.vault]) await this.call('/api/projects/create-project', { path });
  }

  /** Without the agent CLIs that it bundles. */
  installedBytes(): number {
    const agents = ['@anthropic-ai', '@openai'].flatMap((scope) =>
      readdirSync(join(this.#modules, scope))
        .filter((name) => name.includes(process.platform))
        .map((name) => join(this.#modules, scope, name)),
    );
    return bytesOf(this.#modules) - bytesOf(...agents);
  }

  /** It reads Claude Code's own transcripts. */
  async conversation(messages: number): Promise<(origin: string) => string> {
    const [sessionId, ids] = [randomUUID(), Array.from({ length: messages }, () => randomUUID())];
    const lines = ids.map((uuid, index) => {
      const [role, text] = [index % 2 ? 'assistant' : 'user', messageText(index + 1)];
      const message =
        index % 2 ? { id: `msg_${index}`, role, content: [{ type: 'text', text }] } : { role, content: text };
      const timestamp = new Date(Date.now() - (messages - index) * 100).toISOString();
      return `${JSON.stringify({ type: role, uuid, parentUuid: ids[index - 1] ?? null, sessionId, cwd: this.folder, timestamp, message })}\n`;
    });
    const project = join(this.home, '.claude/projects', this.folder.replace(/[^a-z0-9]/gi, '-'));
    mkdirSync(project, { recursive: true });
    writeFileSync(join(project, `${sessionId}.jsonl`), lines.join(''));
    await this.call('/api/projects');
    return (origin) => `${origin}/session/${sessionId}`;
  }

  async begin(page: Page, folder = this.folder): Promise<void> {
    await page.goto(this.url);
    await page.getByRole('button', { name: new RegExp(`^${basename(folder)} `) }).click();
    await page.getByRole('tab', { name: 'Chat' }).click();
  }

  async browse(page: Page): Promise<{ tree: number; search: number }> {
    await this.begin(page, this.bench.host.vault);
    await sleep(1000);
    const tree = await timeClick(page, 'body', '5. Archive', page.getByRole('tab', { name: 'Files' }));
    await page.getByPlaceholder('Search files and folders').focus();
    await sleep(300);
    return { tree, search: await timeAction(page, 'body', NEEDLE, () => page.keyboard.insertText('zebra')) };
  }
}
