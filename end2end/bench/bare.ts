// The floor for first text: the CLI alone, already started, with no host and no browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../model/moves.ts';
import { environmentOf, programOf } from '../support/agents.ts';
import type { Host } from '../support/host.ts';
import { BOT } from './inputs.ts';
import { repeat, timed } from './rows.ts';

const CLAUDE = '-p --verbose --input-format stream-json --output-format stream-json --include-partial-messages'.split(
  ' ',
);

/** Milliseconds to the first text of turns 1 and 2. */
export async function bareFirstText(agent: Agent, host: Host, modelUrl: string): Promise<number[]> {
  const [cwd, env] = [join(host.vault, BOT), { ...host.env, ...environmentOf(agent, modelUrl) }];
  const child = spawn(programOf(agent), agent === 'claude' ? CLAUDE : ['app-server'], {
    cwd,
    env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const exchange = async (message: object | undefined, awaited: string): Promise<string> => {
    if (message) child.stdin.write(`${JSON.stringify(message)}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next())
      if (line.value.includes(awaited)) return line.value;
    throw new Error(`${agent} ended before ${awaited}`);
  };

  let turn: [object, string, string] = [
    { type: 'user', message: { role: 'user', content: 'hello' } },
    'text_delta',
    '"type":"result"',
  ];
  if (agent === 'claude') {
    await exchange(
      { type: 'control_request', request_id: '1', request: { subtype: 'initialize' } },
      'control_response',
    );
  } else {
    await exchange({ id: 1, method: 'initialize', params: { clientInfo: { name: 'bench', version: '0' } } }, '"id":1');
    const started = JSON.parse(await exchange({ id: 2, method: 'thread/start', params: { cwd } }, '"id":2')) as {
      result: { thread: { id: string } };
    };
    turn = [
      {
        id: 3,
        method: 'turn/start',
        params: { threadId: started.result.thread.id, input: [{ type: 'text', text: 'hello' }] },
      },
      'agentMessage/delta',
      'turn/completed',
    ];
  }
  const times = await repeat(2, async () => {
    await sleep(1000);
    const elapsed = await timed(() => exchange(turn[0], turn[1]));
    await exchange(undefined, turn[2]);
    return elapsed;
  });
  child.kill();
  await once(child, 'exit');
  return times;
}
