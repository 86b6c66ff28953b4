// The host under load, at rest and over time. These read /proc, so they need Linux.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { moves } from '../model/moves.ts';
import { programOf } from '../support/agents.ts';
import type { Host } from '../support/host.ts';
import { memoryMib, ms, open, ownMemoryMib, type Bench } from './bench.ts';
import { BOT, markdown } from './inputs.ts';
import { repeat, type Row } from './rows.ts';

const [SESSIONS, DEVICES, APPROVALS] = [12, 10, 300];
const PIECES_PER_SECOND = 50;
const IDLE_SECONDS = 60;
const SOAK_MINUTES = 20;
/** Older ones are deleted, so that whatever grows is a leak. */
const SOAK_SESSIONS = 30;

interface Update {
  asks: { id: string }[] | null;
}

function cpuSeconds({ process }: Host): number {
  const fields = readFileSync(`/proc/${process?.pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** A device's event stream. With no listener it is stalled: connected, and never read. */
async function connect(
  { host, botUrl }: Bench,
  session: string,
  signal: AbortSignal,
  listener?: (update: Update) => void,
) {
  const response = await host.fetch(`/events?at=${new URL(botUrl).pathname}/${session}`, { signal });
  if (listener)
    createInterface({ input: Readable.from(response.body as AsyncIterable<Uint8Array>) })
      .on('line', (line) => line.startsWith('data: {') && listener(JSON.parse(line.slice(6)) as Update))
      .on('error', () => undefined);
  return response;
}

const post = async (host: Host, cue: string, ...options: string[]) =>
  (await host.cli<{ session: string }>('send', BOT, cue, ...options)).session;

/** Codex streams, while Claude Code asks through the stopwatch. */
export async function crowd(bench: Bench): Promise<Row[]> {
  const { host, model } = bench;
  const [log, wrapper, config] = [
    join(host.root, 'waits'),
    join(host.root, 'timed-claude'),
    join(host.data, 'config.toml'),
  ];
  const stopwatch = [
    process.execPath,
    '--import',
    import.meta.resolve('tsx'),
    fileURLToPath(new URL('stopwatch.ts', import.meta.url)),
    log,
    programOf('claude'),
  ];
  writeFileSync(wrapper, `#!/bin/sh\nexec '${stopwatch.join("' '")}' "$@"\n`, { mode: 0o755 });
  const usual = readFileSync(config, 'utf8');
  writeFileSync(
    config,
    `${usual.replace(programOf('claude'), wrapper)}\n[limits]\nworking = ${SESSIONS + 1}\nworking_per_bot = ${SESSIONS + 1}\n`,
  );
  // The host reads the file again for a message.
  await host.cli('send', BOT, 'hello', '--new', '--wait', '--agent', 'codex');

  const talk = model.on('talk on', { pieces: markdown(500_000).match(/.{1,16}/gsu) ?? [], rate: PIECES_PER_SECOND });
  const sessions = await repeat(SESSIONS, () => post(host, talk, '--new', '--agent', 'codex'));
  const [leave, answered] = [new AbortController(), new Set<string>()];
  const allow = ({ asks }: Update) => {
    for (const { id } of asks ?? [])
      if (!answered.has(id) && answered.add(id))
        void host.call('answer', { id: randomUUID(), ask: id, verdict: 'Allow' });
  };
  const listeners = [undefined, allow, ...Array<() => void>(DEVICES - 2).fill(() => undefined)];
  const devices = await Promise.all(
    listeners.map((listener, n) => connect(bench, sessions[n] ?? '', leave.signal, listener)),
  );
  await sleep(5000);

  const [cpu, began] = [cpuSeconds(host), performance.now()];
  const asking = model.on(
    'ask on',
    ...Array.from({ length: APPROVALS }, (_, n) => moves.claude.write('asked.txt', `${n}`)),
  );
  const session = await post(host, asking, '--new', '--agent', 'claude');
  while (answered.size < APPROVALS) await sleep(200);
  await host.call('standing', { session, wait: true });
  const [percent, memory] = [
    ((cpuSeconds(host) - cpu) * 1e5) / (performance.now() - began),
    memoryMib(host.process?.pid),
  ];
  leave.abort();
  for (const session of sessions) await host.call('direct', { id: randomUUID(), session, command: 'Stop' });
  writeFileSync(config, usual);

  const waits = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map(Number)
    .sort((a, b) => a - b);
  return [
    ms(`An approval, as ${SESSIONS} sessions stream to ${devices.length} devices`, waits),
    ms('  at the 99th percentile', waits.slice(Math.ceil(waits.length * 0.99) - 1).slice(0, 1), 20),
    { name: "  the host's CPU", unit: '%', samples: [percent] },
    { name: "  the host's memory", unit: 'MiB', samples: [memory], target: 63 },
  ];
}

export async function idle(bench: Bench): Promise<Row[]> {
  await open(bench, bench.botUrl);
  await sleep(10_000);
  const before = cpuSeconds(bench.host);
  await sleep(IDLE_SECONDS * 1000);
  const percent = ((cpuSeconds(bench.host) - before) * 100) / IDLE_SECONDS;
  return [{ name: 'Host CPU, idle with a tab open', unit: '%', samples: [percent], target: 0.1 }];
}

/** Turns that write on both agents, searches, outside edits and devices that come and go. */
export async function soak(bench: Bench): Promise<Row[]> {
  const [{ host, model }, rows] = [bench, [] as Row[]];
  await open(bench, bench.botUrl);
  const sessions: string[] = [];
  let round = 0;
  for (let minute = 5; minute <= SOAK_MINUTES; minute += 5) {
    for (const end = performance.now() + 300_000; performance.now() < end; round++) {
      const [agent, leave] = [round % 2 ? 'claude' : 'codex', new AbortController()] as const;
      const cue = model.on('soak', moves[agent].run(`echo ${round} > soak-${round % 50}.md`), { text: markdown(4000) });
      const session = await post(host, cue, '--new', '--agent', agent, '--mode', 'all');
      await connect(bench, session, leave.signal, () => undefined);
      host.write({ [`3. Area/soak-${round % 50}.md`]: `${round}` });
      await host.call('standing', { session, wait: true });
      await host.cli('search', 'budget');
      leave.abort();
      if (sessions.push(session) > SOAK_SESSIONS)
        await host.call('direct', { id: randomUUID(), session: sessions.shift(), command: 'Delete' });
      await sleep(1000);
    }
    await sleep(2000);
    rows.push(
      {
        name: `Host memory after ${minute} minutes and ${round} sessions`,
        unit: 'MiB',
        samples: [memoryMib(host.process?.pid)],
        target: 63,
      },
      { name: '  without its program file', unit: 'MiB', samples: [ownMemoryMib(host.process?.pid)] },
      { name: '  open descriptors', unit: '', samples: [readdirSync(`/proc/${host.process?.pid}/fd`).length] },
    );
  }
  return rows;
}
