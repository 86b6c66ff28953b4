// What earlier versions stored must open whole. Each file in `stored/` is a data directory with its vault, a line at a time, and
// never changes. Its databases are SQL dumps. Its host was killed in the middle of a workflow.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pair } from '../support/browser.ts';
import { writeFiles } from './code.ts';
import { BOT, expect, talk, test } from './fixtures.ts';

const STORED = new URL('stored/', import.meta.url);
const LOAD = 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.buffer.read().decode())';

function unpack(name, root) {
  for (const [path, lines] of Object.entries(JSON.parse(readFileSync(new URL(name, STORED), 'utf8')))) {
    const text = lines.join('\n').replaceAll('/ROOT', root);
    writeFiles(root, { [path]: path.endsWith('.db') ? '' : text });
    if (path.endsWith('.db')) execFileSync('python3', ['-c', LOAD, join(root, path)], { input: text });
  }
}

for (const name of readdirSync(STORED))
  test(`${name} opens whole`, async ({ coldHost: host, page }) => {
    unpack(name, host.root);
    await host.start([]);
    expect(await host.cli('status')).toMatchObject({ vault: host.vault, problems: [] });
    expect((await host.cli('bots')).map(({ path }) => path)).toEqual(['.', BOT, '5. Archive/Health']);
    expect(await host.cli('devices')).toMatchObject([{ name: expect.stringContaining('iPhone') }]);
    expect(await host.cli('journal')).toMatchObject([{ state: 'done', summary: expect.stringContaining('Health') }]);
    const [routine] = await host.cli('routines', BOT);
    expect([routine.state, routine.history.at(-1).outcome]).toEqual(['scheduled', 'done']);

    const sessions = await host.cli('sessions', BOT);
    const called = (start) => sessions.find(({ name }) => name.startsWith(start)).id;
    const said = async (start) => (await host.cli('log', called(start))).map(({ text }) => text).join('\n');
    expect(await said('check it')).toContain('It holds.');
    await expect.poll(() => said('두 배로')).toContain('워크플로를 이어 가요');
    const run = (await host.cli('runs', 'list')).find(({ title }) => title.startsWith('계획'));
    expect(await host.cli('runs', 'show', run.id)).toMatchObject({ answer: expect.stringContaining('고쳤어요') });

    await host.cli('undo', called('계획'));
    expect(host.read(`${BOT}/plan.md`)).toBe('처음\n');
    await pair(page, host);
    await page.goto(`${host.url}/b/${(await host.cli('bots'))[1].id}/${called('계획')}`);
    await expect(talk(page)).toContainText(/Always allowed.*고쳤어요/s);
    await expect(page.locator('[data-part=grants]')).toBeVisible();
  });
