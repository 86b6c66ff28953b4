// Databases that are damaged, or newer, when the host starts.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { failures } from './calls.ts';
import { expect, test } from './fixtures.ts';

const PAGE = 4096;
const DAMAGE = {
  'a garbage header': (bytes) => bytes.fill('garbage', 0, 100),
  'no bytes': (bytes) => bytes.subarray(0, 0),
  'a newer version': (bytes) => (bytes.writeUInt32BE(99, 60), bytes),
};

/** Stops the host, and gives a check that the file is still as it was damaged. */
async function damage(host, name, change) {
  await host.cli('search', 'x');
  await host.stop();
  const path = join(host.data, 'state', name);
  // Pages that are still in the log would hide the damage.
  const checkpoint = 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute("PRAGMA wal_checkpoint(TRUNCATE)")';
  execFileSync('python3', ['-c', checkpoint, path]);
  const damaged = change(readFileSync(path));
  writeFileSync(path, damaged);
  return () => expect(readFileSync(path).equals(damaged)).toBe(true);
}

for (const [kind, change] of Object.entries(DAMAGE))
  test(`a database with ${kind} is refused untouched, and doctor says why`, async ({ host }) => {
    const [isUntouched, cause] = [await damage(host, 'folderbot.db', change), /folderbot\.db is damaged|newer/];
    await expect(host.start()).rejects.toThrow(cause);
    expect(await failures(host)).toContainEqual(expect.objectContaining({ summary: expect.stringMatching(cause) }));
    expect((await host.run(['backup', join(host.root, 'backup')])).stderr).toMatch(cause);
    isUntouched();
  });

test('damaged snapshots stop no turn, and a damaged index is made again', async ({ host, bot, model, move }) => {
  bot.write('a.md', 'walrus');
  await bot.say('hello');
  await damage(host, 'snapshots.db', DAMAGE['a garbage header']);
  writeFileSync(join(host.data, 'state/search.db'), 'garbage'.repeat(PAGE));
  await host.start();
  expect(await bot.say(model.on('go', move.run('echo b > b.md')), '--mode', 'all')).toMatchObject({ state: 'done' });
  expect(await failures(host)).toMatchObject([{ summary: expect.stringContaining('snapshots.db is damaged') }]);
  expect(await host.cli('search', 'walrus')).toHaveLength(1);
});

test('a damaged page of an old conversation stops no other', async ({ host, bot, model }) => {
  const old = await bot.say(model.on('old', { pieces: ['walrus '.repeat(5000)] }));
  await bot.say('later', '--new');
  await damage(host, 'folderbot.db', (bytes) => {
    const pages = Array.from({ length: bytes.length / PAGE }, (_, n) => bytes.subarray(n * PAGE, (n + 1) * PAGE));
    for (const page of pages.filter((page) => page.includes('walrus '.repeat(570)))) page.fill('garbage');
    return bytes;
  });
  await host.start();
  expect((await host.run(['log', old.session])).stderr).toContain('folderbot.db is damaged');
  expect(await bot.say('another', '--new')).toMatchObject({ state: 'done' });
  expect(await host.cli('search', 'another')).not.toEqual([]);
  expect((await host.cli('status')).problems).toEqual([]);
});
