export const FIRST_LOAD_BUDGET_BYTES = 400_000;

export interface Row {
  name: string;
  unit: string;
  samples: number[];
  target?: number;
}

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? NaN;
}

export async function repeat<T>(times: number, measure: (run: number) => Promise<T>): Promise<T[]> {
  const samples = [];
  for (let run = 0; run < times; run++) samples.push(await measure(run));
  return samples;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function format({ name, unit, samples, target }: Row): string {
  const show = (value: number) => value.toFixed(value < 30 && value % 1 ? 1 : 0);
  const spread = samples.length > 1 ? `${show(Math.min(...samples))}-${show(Math.max(...samples))}` : '';
  const verdict = target === undefined ? '' : `target ${show(target)}${median(samples) <= target ? '' : '  MISSED'}`;
  return `${name.padEnd(62)}${`${show(median(samples))} ${unit}`.padStart(10)}  ${spread.padEnd(12)}${verdict}`.trimEnd();
}
