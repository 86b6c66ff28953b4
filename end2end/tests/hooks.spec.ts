// Run bundles that hooks record, with no host.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BINARY } from '../support/host.ts';
import { bundles, everythingIn, gitOf, inTerminal, makeRepo, PROJECT, writeFiles } from './code.ts';
import { expect, onBothAgents, test } from './fixtures.ts';

function hookIn(host, cwd, agent = 'claude') {
  const start = (bytes) => {
    let child;
    const ended = new Promise((resolve) => {
      child = execFile(BINARY, ['hook', agent], { env: host.env, cwd }, (error, stdout) =>
        resolve([error?.code ?? 0, stdout]),
      );
    });
    child.stdin.on('error', () => {}).end(bytes);
    return Object.assign(ended, { child });
  };
  const hook = (hook_event_name, fields = {}) =>
    start(JSON.stringify({ session_id: 's', cwd, hook_event_name, ...fields }));
  return Object.assign(hook, { raw: start });
}

const bash = (id, command, more = {}) => ({
  tool_name: 'Bash',
  tool_use_id: id,
  tool_input: { command },
  tool_response: { stdout: '', interrupted: false },
  ...more,
});

const FREE = { claude: ['--allowedTools=Bash,Write,Agent'], codex: ['--sandbox', 'workspace-write'] };
const review = (agent, prompt) =>
  agent === 'claude'
    ? [{ tool: 'Agent', input: { description: 'Review', prompt, subagent_type: 'reviewer', run_in_background: false } }]
    : [
        {
          tool: 'spawn_agent',
          namespace: 'collaboration',
          input: { task_name: 'reviewer', message: prompt, fork_turns: 'none' },
        },
        { tool: 'wait_agent', namespace: 'collaboration', input: { timeout_ms: 30000 } },
      ];

onBothAgents(() => {
  test('a terminal run with a subagent and parallel tools gives one bundle, and its fix is replayed', async ({
    coldHost: host,
    model,
    move,
    agent,
  }) => {
    test.slow();
    const repo = makeRepo(host, {
      ...PROJECT,
      '.claude/agents/reviewer.md': '---\nname: reviewer\ndescription: Reviews\n---\nReview.\n',
    });
    expect(await host.cli('runs', 'install', repo, '--agent', agent, '--trust')).toMatchObject([{ added: 7 }]);
    expect(await host.cli('runs', 'install', repo, '--agent', agent)).toMatchObject([{ added: 0 }]);
    writeFiles(repo, { 'notes.txt': 'changed before\n', 'scratch.txt': 'untracked\n' });
    model.on('LOOK OVER', move.look('cat answer.txt'), { text: '## Findings\nIt is right.\n\nVERDICT: PASS' });
    const request = model.on(
      '답을 고쳐줘 | now',
      { ...move.look('grep test Makefile'), parallel: true },
      move.look('make test'),
      move.look('echo 42 > answer.txt'),
      { ...move.look('make test'), parallel: true },
      move.look('make lint | tail -1'),
      ...review(agent, 'LOOK OVER it'),
      { text: 'Fixed.' },
    );
    await inTerminal({ host, model, agent }, repo, request, FREE[agent]);

    const [bundle, ...others] = bundles(join(repo, '.ai-runs'));
    expect([bundle.name, others]).toEqual([expect.stringMatching(/^\d{8}-\d{6}-답을-고쳐줘-now-[0-9a-f]{8}$/), []]);
    const { state } = bundle;
    const commands = state.calls.filter(({ tool }) => tool === 'Bash');
    expect(
      commands
        .map(({ owner, summary, verification }) => [owner.role, summary, verification?.result ?? '-'].join(' '))
        .sort(),
    ).toEqual([
      'main echo 42 > answer.txt -',
      'main grep test Makefile -',
      'main make lint | tail -1 UNKNOWN',
      'main make test FAIL',
      'main make test PASS',
      'reviewer cat answer.txt -',
    ]);
    expect(state).toMatchObject({
      summary: { state: 'completed' },
      branch: 'trunk',
      files: ['answer.txt'],
      answer: 'Fixed.\n',
      roles: [{ role: 'reviewer', task: 'LOOK OVER it', summary: 'It is right.', verdict: 'PASS', is_stale: false }],
    });
    expect(bundle.read(state.roles[0].artifact)).toContain('VERDICT: PASS');
    expect(bundle.read('git/before.patch')).toContain('+changed before');
    expect(JSON.parse(bundle.read('manifest.json')).versions[agent]).toMatch(/^\d+\./);
    expect(bundle.read('run.md')).toContain('make lint \\| tail');
    expect(bundle.read('../index.md')).toContain(`${bundle.name}/run.md`);
    expect(gitOf(host)(repo, 'status', '--porcelain')).not.toContain('.ai-runs');

    const replay = await host.cli('runs', 'replay', state.summary.id, repo, '--allow-recorded');
    expect(replay).toMatchObject({ same: true, missing: [], denied: [] });
    expect(replay.checks).toContainEqual({ command: 'make test', before: 'PASS', now: 'PASS' });
    const restored = ['answer.txt', 'notes.txt', 'scratch.txt'].map((file) =>
      readFileSync(join(replay.worktree, file), 'utf8'),
    );
    expect(restored).toEqual(['42\n', 'changed before\n', 'untracked\n']);

    model.on(request, { text: 'I would rather not.' });
    writeFiles(repo, { 'scratch.txt': 'other\n' });
    const { status, stdout } = await host.run(['runs', 'replay', state.summary.id, repo, '--allow-recorded']);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/Missing\tscratch.txt[^]*PASS → FAIL\tmake test/)]);
  });
});

test('200 hooks at once lose no event, and killed ones leave nothing stuck', async ({ coldHost: host }) => {
  test.slow();
  const repo = makeRepo(host, PROJECT);
  const hook = hookIn(host, repo);
  // With no request before them, they must also agree on one orphan run.
  const all = Array.from({ length: 200 }, (_, n) =>
    hook(
      n % 2 ? 'PostToolUse' : 'PreToolUse',
      bash(`t${n >> 1}`, `echo ${n >> 1}`, n % 8 < 2 && { agent_id: 'a', agent_type: 'helper' }),
    ),
  );
  expect(new Set((await Promise.all(all)).map(String))).toEqual(new Set(['0,']));
  await hook('Stop');
  const [{ state, path }, ...others] = bundles(join(repo, '.ai-runs'));
  const done = state.calls.filter(({ status }) => status === 'Done');
  expect([others, new Set(done.map(({ summary }) => summary)).size, readdirSync(join(path, 'tools')).length]).toEqual([
    [],
    100,
    100,
  ]);
  expect([state.roles.length, done.filter(({ owner }) => owner.role === 'helper').length]).toEqual([1, 25]);

  for (let wait = 0; wait < 60; wait += 3) {
    const doomed = hook('Stop');
    await sleep(wait);
    doomed.child.kill('SIGKILL');
    await doomed;
  }
  await hook('UserPromptSubmit', { prompt: 'next', prompt_id: 'p' });
  await hook('Stop', { prompt_id: 'p' });
  expect(await host.cli('runs', 'list', repo)).toMatchObject([
    { title: 'next', state: 'completed' },
    { state: 'completed' },
  ]);
});

test('events find their run, and a turn without Stop is closed as interrupted', async ({ coldHost: host }) => {
  const repo = makeRepo(host, PROJECT);
  const hook = hookIn(host, repo);
  await hook('UserPromptSubmit', { prompt: 'first', prompt_id: '1' });
  await hook('SubagentStart', { agent_id: 'late', agent_type: 'helper', prompt_id: '1' });
  await hook('PostToolUse', bash('check', 'make test', { prompt_id: '1' }));
  await hook('UserPromptSubmit', { prompt: 'but gently', prompt_id: '1' });
  await sleep(50);
  writeFiles(repo, { 'answer.txt': '43\n' });
  await hook('UserPromptSubmit', { prompt: 'second', prompt_id: '2' });
  await hook('PostToolUse', bash('a', 'by agent', { agent_id: 'late', prompt_id: '2' }));
  await hook('PostToolUse', bash('b', 'by turn', { prompt_id: '1' }));
  await hook('PostToolUse', bash('c', 'by session'));
  await hook('SubagentStop', { agent_id: 'late' });
  const [first, second] = ['first', 'second'].map((title) =>
    bundles(join(repo, '.ai-runs')).find(({ name }) => name.includes(title)),
  );
  expect(first.state).toMatchObject({
    summary: { state: 'interrupted', verified: 'UNKNOWN' },
    request: 'first',
    interventions: [[expect.any(Number), 'but gently']],
    calls: [{ verification: { result: 'PASS', is_stale: true } }, { summary: 'by agent' }, { summary: 'by turn' }],
  });
  utimesSync(join(second.path, 'raw/events.jsonl'), 1e9, 1e9);
  expect(await host.cli('runs', 'show', second.state.summary.id, repo)).toMatchObject({
    calls: [{ summary: 'by session' }],
  });
  expect((await host.cli('runs', 'list', repo)).map(({ state }) => state)).toEqual(['interrupted', 'interrupted']);
});

test('planted secrets appear nowhere, and odd text stays text', async ({ coldHost: host }) => {
  const tail = 'Zq7Xw2Kp9Lm4Rt8Vb3Nc6Hd1Jf5Gs0AyBu2E';
  const secrets = [
    `sk-ant-api03-${tail}`,
    `ghp_${tail}`,
    `Authorization: Bearer ${tail}`,
    `Cookie: sid=${tail}`,
    `postgres://app:${tail}@db/main`,
    `DB_PASSWORD="${tail}"`,
    `curl -u me:${tail} x`,
    `-----BEGIN PRIVATE KEY-----\n${tail}\n-----END PRIVATE KEY-----`,
  ];
  const [text, repo] = [secrets.join('\n'), makeRepo(host, { ...PROJECT, 'data.bin': Buffer.from([0, 1]) })];
  const hook = hookIn(host, repo);
  writeFiles(repo, { 'notes.txt': text, 'data.bin': `\0${text}`, [secrets[1]]: '' });
  await hook('UserPromptSubmit', { prompt: `use ${text}` });
  await hook(
    'PostToolUse',
    bash('a', `make test ${text}`, { tool_response: { stdout: text, nested: [{ api_key: tail }] } }),
  );
  await hook('SubagentStop', { agent_id: 'a', agent_type: secrets[1], last_assistant_message: text });
  const odd = JSON.stringify({
    session_id: 's',
    hook_event_name: 'PostToolUse',
    ...bash('b', 'echo "|<b>\ud800\n# x"'),
  });
  expect(await hook.raw(`\ufeff${odd}`)).toEqual([0, '']);
  for (const broken of ['', '{', '[]', Buffer.from([255, 254])]) expect(await hook.raw(broken)).toEqual([0, '']);
  writeFiles(repo, { 'answer.txt': text });
  await hook('Stop', { last_assistant_message: text });

  const [bundle] = bundles(join(repo, '.ai-runs'));
  expect(everythingIn(join(repo, '.ai-runs')).toLowerCase()).not.toContain(tail.slice(4, 16).toLowerCase());
  expect(JSON.parse(bundle.read('git/before.json'))).toMatchObject({ masked: ['notes.txt'], left_out: ['data.bin'] });
  expect(bundle.read('run.md')).toContain('| echo "\\|\\<b\\>\ufffd \\# x" |');
  expect(existsSync(join(bundle.path, 'git/after.patch'))).toBe(true);
});

test('a check is stale after a deletion or a revert, and what others write is not credited', async ({
  coldHost: host,
}) => {
  const repo = makeRepo(host, PROJECT);
  const hook = hookIn(host, repo);
  const task = async (prompt, ...calls) => {
    await hook('UserPromptSubmit', { prompt, prompt_id: prompt });
    for (const [command, act] of calls) {
      await hook('PreToolUse', bash(command, command));
      act?.();
      await sleep(30);
      await hook('PostToolUse', bash(command, command));
      await sleep(30);
    }
    if (prompt === 'looks') writeFiles(repo, { 'mine.txt': '' });
    await hook('Stop');
    const { summary, files } = bundles(join(repo, '.ai-runs')).at(-1).state;
    return [summary.verified, files];
  };
  expect(await task('deletes', ['make test'], ['rm notes.txt', () => rmSync(join(repo, 'notes.txt'))])).toEqual([
    'UNKNOWN',
    ['notes.txt'],
  ]);
  expect(await task('reverts', ['make test'], ['git checkout answer.txt'])).toEqual(['UNKNOWN', []]);
  expect(await task('looks', ['ls'])).toEqual([null, []]);
});

test('by itself a replay runs the checks alone, and no other command', async ({
  coldHost: host,
  model,
  move,
  agent,
}) => {
  const repo = makeRepo(host, PROJECT);
  await host.cli('runs', 'install', repo, '--agent', agent);
  const lines = [`rm -f ${host.root}/kept`, 'echo 42 > answer.txt && make test && { git push -q . HEAD:pushed; }'];
  await inTerminal({ host, model, agent }, repo, model.on('fix', ...lines.map((line) => move.run(line))), FREE[agent]);
  writeFiles(host.root, { kept: '' });
  gitOf(host)(repo, 'branch', '-D', 'pushed');
  const replay = await host.cli('runs', 'replay', bundles(join(repo, '.ai-runs'))[0].state.summary.id, repo);
  expect(replay).toMatchObject({ same: false, denied: lines, checks: [{ before: 'PASS', now: 'FAIL' }] });
  expect(existsSync(join(host.root, 'kept'))).toBe(true);
  expect(gitOf(host)(repo, 'branch', '--list', 'pushed')).toBe('');
});
