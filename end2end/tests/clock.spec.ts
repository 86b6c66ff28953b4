// The host on a clock of its own, which jumps.
import { existsSync, writeFileSync } from 'node:fs';
import { machine } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { environmentOf } from '../support/agents.ts';
import { BOT, expect, slowly, test } from './fixtures.ts';

const LIBRARY = `/usr/lib/${machine()}-linux-gnu/faketime/libfaketimeMT.so.1`;
test.skip(!existsSync(LIBRARY), 'needs libfaketime');

/** Gives what sets the clock, to an offset such as `+1h`. */
async function start(host, model) {
  const file = join(host.root, 'clock');
  writeFileSync(file, '+0');
  host.write({ [`${BOT}/.bot.yml`]: 'routines:\n  - name: r\n    cron: "0 * * * *"\n    prompt: hi\n' });
  const switches = ['FAKETIME_NO_CACHE=1', 'FAKETIME_DONT_FAKE_MONOTONIC=1', 'NO_FAKE_STAT=1'];
  host.launcher = ['env', `LD_PRELOAD=${LIBRARY}`, `FAKETIME_TIMESTAMP_FILE=${file}`, ...switches];
  host.configure({ env: { claude: { ...environmentOf('claude', model.url), LD_PRELOAD: '' } } });
  await host.start();
  await host.cli('start', BOT, '--trust');
  // In place and of one length, so that the host never reads an empty file.
  return (offset) => writeFileSync(file, offset.padEnd(8), { flag: 'r+' });
}

const send = (host, cue, ...options) => host.cli('send', BOT, cue, '--new', '--mode', 'all', ...options);

test('a moment a year ahead costs no undo, no run and no routine', async ({ coldHost: host, model, move }) => {
  const set = await start(host, model);
  const { session } = await send(host, model.on('go', move.run('rm readme.md')), '--wait');
  set('+400d');
  await send(host, model.on('write', move.run('echo a > a.md; sleep 1')), '--wait');
  set('+0');
  const untilNext = async () => Date.parse((await host.cli('routines', BOT))[0].next) - Date.now();
  await expect.poll(untilNext).toBeLessThan(3_700_000);
  expect(await host.cli('runs', 'list')).toContainEqual(
    expect.objectContaining({ title: expect.stringMatching(/^go/) }),
  );
  await host.cli('undo', session);
  expect(host.read(`${BOT}/readme.md`)).toBeDefined();
});

test('timeouts neither fire early nor wait longer', async ({ coldHost: host, model }) => {
  const set = await start(host, model);
  const { session } = await send(host, model.on('slow', slowly(60)));
  await expect.poll(() => host.workers(), { intervals: [10] }).toHaveLength(1);
  set('+10m');
  await expect.poll(() => model.prompts.join()).toContain('slow');

  process.kill(host.workers()[0], 'SIGSTOP');
  await host.call('direct', { id: 'stop', session, command: 'Stop' });
  await sleep(200);
  set('-1h');
  await expect.poll(() => host.workers()).toEqual([]);
});
