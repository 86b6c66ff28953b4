// Full, read-only and missing disks. Each mount is in a namespace of the host's own.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { append, arrange, failures, find, outcome, upload } from './calls.ts';
import { BOT, expect, test } from './fixtures.ts';

const problems = async (host) => (await host.cli('status')).problems.join();
const listing = (folder) => readdirSync(folder, { recursive: true }).sort();

test.describe(() => {
  test.skip(spawnSync('unshare', ['-Urm', 'true']).status !== 0, 'needs Linux user namespaces');

  /** Starts the host with `folder` on a disk of its own, and gives that disk's path from outside. */
  async function startOnDisk(host, folder, mib, filledMib = 0) {
    host.write({ [`${BOT}/a.md`]: 'one\n', '3. Area/Health/': '', '5. Archive/': '' });
    const mount = `cp -a "$0" "$0.seed" && mount -t tmpfs -o size=${mib}m tmpfs "$0" && cp -a "$0.seed/." "$0"`;
    const script = `${mount} && head -c ${filledMib}M /dev/zero > "$0/.filler" && exec "$@"`;
    host.launcher = ['unshare', '-Urm', 'sh', '-c', script, folder];
    await host.start();
    const disk = `/proc/${host.process.pid}/root${folder}`;
    if (folder === host.data) host.data = host.env.FOLDERBOT_DATA_DIR = disk;
    await host.cli('start', BOT);
    return disk;
  }
  const fill = (disk) => expect(() => writeFileSync(join(disk, '.filler'), Buffer.alloc(13 << 20))).toThrow('ENOSPC');
  const free = (disk) => rmSync(join(disk, '.filler'));
  const remount = ({ process, vault }, how) =>
    execFileSync('nsenter', ['-t', `${process.pid}`, '-U', '-m', 'mount', '-o', `remount,bind,${how}`, vault]);
  const turn = (host, cue) => host.cli('send', BOT, cue, '--mode', 'all', '--wait');

  for (const [cause, begin, end] of [
    ['no space', (_, disk) => fill(disk), (_, disk) => free(disk)],
    ['read-only', (host) => remount(host, 'ro'), (host) => remount(host, 'rw')],
  ])
    test(`${cause} in the vault: each write says so, leaves nothing behind, and works afterwards`, async ({
      coldHost: host,
      model,
      move,
    }) => {
      const disk = await startOnDisk(host, host.vault, 12);
      const { session } = await turn(host, model.on('edit', move.run('echo two >> a.md')));
      const before = listing(disk);
      const writes = [
        () => host.cli('undo', session),
        () => append(host, `${BOT}/a.md`, 'x'.repeat(9000)),
        () => host.cli('todo', BOT, 'add', 'milk'),
        () => upload(host, BOT, 'up.txt', 'hello'),
        () => arrange(host, { Duplicate: { path: BOT } }),
        () => host.cli('start', '3. Area/Health'),
      ];
      begin(host, disk);
      for (const write of writes)
        expect(await outcome(write()), `${write}`).toMatch(new RegExp(`${cause}[^\\n]*\\s*$`));
      expect(listing(disk)).toEqual(before);
      expect(await failures(host)).not.toEqual([]);
      end(host, disk);
      for (const write of writes) expect(await outcome(write()), `${write}`).not.toMatch(/refused/i);
    });

  test('a full data disk refuses messages with the cause, and recovers', async ({ coldHost: host }) => {
    const disk = await startOnDisk(host, host.data, 12);
    await turn(host, 'hello');
    fill(disk);
    expect(await outcome(turn(host, 'while full'))).toMatch(/space|full/);
    expect(await problems(host)).toMatch(/space|full/);
    free(disk);
    await expect.poll(() => problems(host)).toBe('');
    expect(await turn(host, 'again')).toMatchObject({ state: 'done' });
  });

  test('undo covers files again as soon as the data disk has room', async ({ coldHost: host, model, move }) => {
    const disk = await startOnDisk(host, host.data, 320, 100);
    await turn(host, 'hello');
    free(disk);
    await host.cli('undo', (await turn(host, model.on('clear', move.run('rm a.md')))).session);
    expect(host.read(`${BOT}/a.md`)).toBe('one\n');
  });
});

test('a vault that is an empty mount point at start is reported, left alone and taken up again', async ({ host }) => {
  host.write({ 'a.md': 'walrus' });
  await host.stop();
  renameSync(host.vault, `${host.vault}.away`);
  mkdirSync(host.vault);
  await host.start([]);
  expect([await problems(host), listing(host.vault)]).toEqual([expect.stringContaining(host.vault), []]);
  renameSync(`${host.vault}.away`, host.vault);
  await expect.poll(() => problems(host)).toBe('');
  host.write({ 'b.md': 'walrus' });
  await expect.poll(async () => (await find(host, 'walrus')).lines).toHaveLength(2);
});
