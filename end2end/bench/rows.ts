export const FIRST_LOAD_BUDGET_BYTES = 400_000;
export const PREFETCH_BUDGET_BYTES = 400_000;

export interface Row {
  name: string;
  unit: string;
  samples: number[];
  target?: number;
  /** How many times better than the best peer it should be; 2 unless set. */
  lead?: number;
}

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? NaN;
}

export async function repeat<T>(times: number, measure: (run: number) => Promise<T>): Promise<T[]> {
  const samples = [];
  for (let run = 0; run < times; run++) samples.push(await measure(run));
  return samples;
}

export const column = <Key extends PropertyKey>(runs: Record<Key, number>[], key: Key) => runs.map((run) => run[key]);

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const show = (value: number) => value.toFixed(value >= 30 || value % 1 === 0 ? 0 : value < 1 ? 2 : 1);
const spreadOf = (samples: number[]) =>
  samples.length > 1 ? `${show(Math.min(...samples))}-${show(Math.max(...samples))}` : '';

export function format({ name, unit, samples, target }: Row): string {
  if (!samples.length) return `${name.padEnd(62)}does not apply`;
  const verdict = target === undefined ? '' : `target ${show(target)}${median(samples) <= target ? '' : '  MISSED'}`;
  return `${name.padEnd(62)}${`${show(median(samples))} ${unit}`.padStart(10)}  ${spreadOf(samples).padEnd(12)}${verdict}`.trimEnd();
}

/** A markdown table of our rows beside the peers', with the best peer's median over ours. */
export function compare(ours: Row[], peers: Map<string, Row[]>): string {
  const cell = (samples: number[]) =>
    samples.length ? `${show(median(samples))} (${spreadOf(samples)})`.replace(' ()', '') : 'none';
  const lines = ours.map(({ name, unit, samples, lead = 2 }) => {
    const theirs = [...peers.values()].map((rows) => rows.find((row) => row.name === name)?.samples ?? []);
    const ratio = Math.min(...theirs.filter(({ length }) => length).map(median)) / median(samples);
    const verdict = Number.isFinite(ratio) ? `${show(ratio)}x${ratio >= lead ? '' : ' MISSED'}` : '';
    return [`${name}, ${unit}`, cell(samples), ...theirs.map(cell), verdict, `${lead}x`];
  });
  const head = ['Measure', 'Folder Bot', ...peers.keys(), 'Lead', 'Wanted'];
  return [head, head.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
