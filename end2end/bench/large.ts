// Inputs of a large usual size, and ten times that.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { moves } from '../model/moves.ts';
import { treeRow } from '../support/browser.ts';
import { ms, open, type Bench } from './bench.ts';
import { BOT } from './inputs.ts';
import { mainThreadTime, timeAction } from './page.ts';
import { repeat, timed, type Row } from './rows.ts';

const count = (n: number) => n.toLocaleString('en');

/** Shows `name` from the tree, each time after another file. */
async function show(bench: Bench, name: string, selector: string, shown: string) {
  bench.host.write({ [`${BOT}/other.md`]: 'OTHER' });
  const page = await open(bench, bench.botUrl);
  const samples = await repeat(Math.min(bench.runs, 3), async () => {
    await timeAction(page, '.cm-content', 'OTHER', () => treeRow(page, 'other.md').click());
    await sleep(500);
    return timeAction(page, selector, shown, () => treeRow(page, name).click());
  });
  return { page, samples };
}

export async function canvas(bench: Bench): Promise<Row[]> {
  const rows = [];
  for (const size of [500, 5000]) {
    const nodes = Array.from({ length: size }, (_, n) => ({
      id: `n${n}`,
      type: 'text',
      text: `**카드** ${n}`,
      x: (n % 40) * 300,
      y: Math.floor(n / 40) * 160,
      width: 240,
      height: 100,
    }));
    const edges = nodes.slice(1).map(({ id }, n) => ({ id: `e${n}`, fromNode: `n${n}`, toNode: id }));
    bench.host.write({ [`${BOT}/${size}.canvas`]: JSON.stringify({ nodes, edges }, null, '\t') });
    const { page, samples } = await show(bench, `${size}.canvas`, '.canvas .node', '카드');
    await sleep(1000);
    const { x = 0, y = 0 } =
      (await page
        .locator('.canvas .node')
        .nth(size / 2 + 10)
        .boundingBox()) ?? {};
    await page.mouse.move(x + 2, y + 2);
    await page.mouse.down();
    const drag = await mainThreadTime(page, () => page.mouse.move(x + 100, y + 100, { steps: 20 }));
    await page.mouse.up();
    rows.push(ms(`Open a canvas of ${count(size)} nodes`, samples), ms('  a step of a drag', [drag / 20], 16));
    await page.close();
  }
  return rows;
}

export async function table(bench: Bench): Promise<Row[]> {
  const [rows, line] = [[] as Row[], '2026-09-01,"예시고객, 본사",1250000,Review the draft\r\n'];
  for (const megabytes of [5, 50]) {
    bench.host.write({ [`${BOT}/${megabytes}.csv`]: line.repeat((megabytes * 1e6) / Buffer.byteLength(line)) });
    const { page, samples } = await show(bench, `${megabytes}.csv`, '.sheet-table', '1250000');
    rows.push(ms(`Open a ${megabytes} MB CSV`, samples));
    await page.close();
  }
  return rows;
}

export async function moving({ host }: Bench): Promise<Row[]> {
  const rows = [];
  for (const size of [100, 1000]) {
    const notes = Array.from({ length: size }, (_, n) => [
      [`Move${size}/0/${n}.md`, 'x'],
      [`Move${size}/links/${n}.md`, `[see](../0/${n}.md)`],
    ]);
    host.write(Object.fromEntries(notes.flat()) as Record<string, string>);
    await sleep(2000);
    const rename = (run: number) => ({ Rename: { path: `Move${size}/${run}`, name: `${run + 1}` } });
    const samples = await repeat(3, (run) =>
      timed(() => host.call('arrange', { id: randomUUID(), command: rename(run) })),
    );
    if (host.read(`Move${size}/links/0.md`) !== '[see](../3/0.md)') throw new Error('the links were not repaired');
    rows.push(ms(`Move a folder and repair links in ${count(size)} notes`, samples));
  }
  return rows;
}

/** As when a sync service catches up. */
export async function burst(bench: Bench): Promise<Row[]> {
  const [{ host }, rows] = [bench, [] as Row[]];
  await open(bench, bench.botUrl);
  for (const size of [1000, 10_000]) {
    const word = `burst${size}x`;
    host.write(
      Object.fromEntries(
        Array.from({ length: size }, (_, n) => [`Burst/${n % 100}/${n}.md`, `${word}${n} ${'말 '.repeat(200)}`]),
      ),
    );
    const asks: number[] = [];
    const isFound = async () =>
      JSON.stringify(await host.call('search', { query: { words: `${word}${size - 1}`, limit: 1 } })).includes(
        `/${size - 1}.md`,
      );
    const caughtUp = await timed(async () => {
      while (!(await isFound()) || (await host.call<{ indexing: boolean }>('status', {})).indexing) {
        asks.push(await timed(() => host.call('asks', {})));
        await sleep(20);
      }
    });
    rows.push(
      ms(`${count(size)} files change at once, until search has them`, [caughtUp]),
      ms('  the slowest answer of the engine meanwhile', [Math.max(0, ...asks)], 100),
    );
  }
  return rows;
}

/** The orchestrator's tools, from the model's call to its next request, beside a tool of the CLI's own. */
export async function tools({ host, model, runs }: Bench): Promise<Row[]> {
  const { call } = moves.claude;
  const calls = {
    "Claude Code's own Read": { tool: 'Read', input: { file_path: 'none.md' } },
    bots_list: call('bots_list'),
    bots_candidates: call('bots_candidates'),
    inbox_list: call('inbox_list'),
    vault_search: call('vault_search', { query: '회의' }),
    vault_tree: call('vault_tree'),
    vault_recent: call('vault_recent'),
  };
  const rows = [];
  for (const [name, step] of Object.entries(calls)) {
    const cue = model.on(`call ${name}`, ...Array.from({ length: runs + 1 }, () => step));
    await host.cli('send', '.', cue, '--new', '--wait', '--agent', 'claude');
    const times = model.times.slice(-runs - 1);
    rows.push(
      ms(
        `Tool call: ${name}`,
        times.slice(1).map((time, n) => time - (times[n] ?? NaN)),
      ),
    );
  }
  return rows;
}
