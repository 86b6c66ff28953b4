// The real binary, with a cleared environment and a scratch home, vault and data directory.
import { execFile, execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Agent } from '../model/moves.ts';
import { environmentOf, programOf, writeCodexHome } from './agents.ts';

export const BINARY =
  process.env.FOLDERBOT_BIN ?? fileURLToPath(new URL('../../target/debug/folderbot', import.meta.url));

export interface Settings {
  agents?: Agent[];
  /** TOML that goes before the agents' tables. */
  extra?: string;
  /** Replaces an agent's environment. */
  env?: Partial<Record<Agent, Record<string, string>>>;
}

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
}

/**
 * Not under the real home, whose agent configuration the CLIs would inherit; not /tmp, which Codex refuses as its home.
 * Codex mounts what lies beside it, so tests that run at once keep apart.
 */
function scratchFolder(): string {
  const parent = `/var/tmp/folderbot-${userInfo().uid}-${process.env.TEST_PARALLEL_INDEX ?? 'alone'}`;
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  return realpathSync(mkdtempSync(`${parent}/`));
}

export class Host {
  readonly root = scratchFolder();
  readonly home = join(this.root, 'home');
  readonly vault = join(this.root, 'vault');
  readonly data = join(this.root, 'data');
  readonly env: Record<string, string> = {
    PATH: '/usr/bin:/bin',
    HOME: this.home,
    FOLDERBOT_DISCOVER: '0',
    FOLDERBOT_DATA_DIR: this.data,
  };
  readonly #modelUrl: string;
  url = '';
  /** A command that the host is started through. */
  launcher: string[] = [];
  process: ChildProcess | undefined;

  constructor(modelUrl: string, settings: Settings = {}) {
    this.#modelUrl = modelUrl;
    for (const folder of [this.home, this.vault, this.data]) mkdirSync(folder);
    writeCodexHome(this.home, modelUrl);
    this.configure(settings);
  }

  configure({ agents = ['claude'], extra = '', env = {} }: Settings): void {
    const table = (agent: Agent) => {
      const variables = Object.entries(env[agent] ?? environmentOf(agent, this.#modelUrl)).map(
        ([name, value]) => `${name} = "${value}"`,
      );
      return `[agents.${agent}]\ncommand = "${programOf(agent)}"\nenv = { ${variables.join(', ')} }\n`;
    };
    writeFileSync(join(this.data, 'config.toml'), [extra, ...agents.map(table)].join('\n'));
  }

  /** A path that ends in a slash is a folder. */
  write(files: Record<string, string | Buffer>): void {
    for (const [path, content] of Object.entries(files)) {
      const target = join(this.vault, path);
      mkdirSync(path.endsWith('/') ? target : dirname(target), { recursive: true });
      if (!path.endsWith('/')) writeFileSync(target, content);
    }
  }

  read(path: string): string | undefined {
    return existsSync(join(this.vault, path)) ? readFileSync(join(this.vault, path), 'utf8') : undefined;
  }

  /** A restart keeps the port, as a real host does. */
  async start(options: string[] = ['--vault', this.vault]): Promise<void> {
    const port = this.url ? new URL(this.url).port : '0';
    const [program = BINARY, ...args] = [...this.launcher, BINARY, 'serve', '--json', '--port', port, ...options];
    const child = spawn(program, args, {
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.process = child;
    let errors = '';
    child.stderr.on('data', (chunk) => (errors += chunk));
    for await (const line of createInterface({ input: child.stdout })) {
      this.url = (JSON.parse(line) as { url: string }).url;
      return;
    }
    throw new Error(`the host did not start: ${errors}`);
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    const child = this.process;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, 'exit');
  }

  /** Stops without waiting for turns, and removes everything. */
  async destroy(): Promise<void> {
    const impatience = setInterval(() => this.process?.kill('SIGTERM'), 100);
    await this.stop();
    clearInterval(impatience);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  run(args: string[], env: Record<string, string> = {}): Promise<Outcome> {
    return new Promise((resolve) => {
      execFile(BINARY, args, { env: { ...this.env, ...env }, maxBuffer: 1 << 30 }, (error, stdout, stderr) =>
        resolve({ status: Number(error ? (error.code ?? -1) : 0), stdout, stderr }),
      );
    });
  }

  /** Runs a command with `--json`. A turn that ends in an error still prints where it stands. */
  async cli<T>(...args: string[]): Promise<T> {
    const { stdout, stderr } = await this.run(['--json', ...args]);
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout) as T;
  }

  /** A request with the credential of the command line. */
  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    const token = randomUUID();
    writeFileSync(join(this.data, 'state/tickets', createHash('sha256').update(token).digest('hex')), '');
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    return fetch(this.url + path, { ...init, headers });
  }

  /** Calls a server function. */
  async call<T>(name: string, input: object): Promise<T> {
    const response = await this.fetch(`/api/${name}`, { method: 'POST', body: JSON.stringify(input) });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as T;
  }

  log(): string {
    return readdirSync(join(this.data, 'logs'))
      .map((name) => readFileSync(join(this.data, 'logs', name), 'utf8'))
      .join('');
  }

  /** The process ids of the workers that this host has started and that are still alive. */
  workers(): number[] {
    const started = [...this.log().matchAll(/worker started.* pid=(\d+)/g)].map((match) => Number(match[1]));
    return [...new Set(started)].filter((pid) => this.owns(pid));
  }

  /** Whether `pid` is alive and works in this host's scratch folder. Ids are reused, so being alive is not enough. */
  owns(pid: number): boolean {
    try {
      if (process.platform !== 'linux')
        return execFileSync('lsof', ['-a', '-d', 'cwd', '-Fn', '-p', `${pid}`], { encoding: 'utf8' }).includes(
          this.root,
        );
      const isThread = !readFileSync(`/proc/${pid}/status`, 'utf8').includes(`Tgid:\t${pid}\n`);
      return !isThread && readlinkSync(`/proc/${pid}/cwd`).startsWith(this.root);
    } catch {
      return false;
    }
  }
}
