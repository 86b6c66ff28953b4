// The Anthropic Messages API, as far as Claude Code uses it.
import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { pace, piecesOf, type Position, type Response, type Step } from './script.ts';

interface Block {
  type: string;
  text?: string;
  content?: string | Block[];
}

export interface MessagesRequest {
  model: string;
  stream?: boolean;
  messages: { role: string; content: string | Block[] }[];
}

const INTERRUPTED = /\[Request interrupted by user[^\]]*\]/;
const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 20)}`;
const blocksOf = (content: string | Block[] = []): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;
const textsOf = (content?: string | Block[]) => blocksOf(content).flatMap((block) => block.text ?? []);

export function position({ messages }: MessagesRequest): Position {
  const lastResult = textsOf(
    messages.flatMap((message) => blocksOf(message.content)).findLast((block) => block.type === 'tool_result')?.content,
  ).join('\n');
  let callsMade = 0;
  for (const { role, content } of messages.toReversed()) {
    const blocks = blocksOf(content);
    callsMade += blocks.filter((block) => block.type === 'tool_use').length;
    // The CLI adds reminders, and merges a turn that got no answer into the next prompt.
    const texts = textsOf(content).map((text) =>
      text
        .replace(/<system-reminder>[\s\S]*?<\/system-reminder>/g, '')
        .split(INTERRUPTED)
        .at(-1)
        ?.trim(),
    );
    const prompt = texts.findLast(Boolean);
    if (role === 'user' && prompt) return { prompt, callsMade, lastResult };
  }
  return { prompt: '', callsMade, lastResult };
}

function blockOf(step: Step, at: Position, request: MessagesRequest) {
  if (step.tool) {
    // In plan mode the CLI names the file that the plan must go in.
    const input = JSON.stringify(step.input).replace(
      '$PLAN_FILE',
      () => /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(request))?.[0] ?? '',
    );
    const start = { type: 'tool_use', id: newId('toolu'), name: step.tool, input: {} };
    return {
      start,
      whole: { ...start, input: JSON.parse(input) as unknown },
      kind: 'input_json_delta',
      field: 'partial_json',
      pieces: [input],
    };
  }
  const [type, pieces] = step.thinking === undefined ? ['text', piecesOf(step, at)] : ['thinking', [step.thinking]];
  const start = type === 'text' ? { type, text: '' } : { type, thinking: '', signature: 'scripted' };
  return pieces.length
    ? { start, whole: { ...start, [type]: pieces.join('') }, kind: `${type}_delta`, field: type, pieces }
    : undefined;
}

export async function answer(
  request: MessagesRequest,
  at: Position,
  { steps, failure }: Response,
  out: ServerResponse,
): Promise<void> {
  const usage = { input_tokens: steps.find((step) => step.tokens)?.tokens ?? 1000, output_tokens: 50 };
  const stop = { stop_reason: steps.some((step) => step.tool) ? 'tool_use' : 'end_turn', stop_sequence: null };
  const message = { id: newId('msg'), type: 'message', role: 'assistant', model: request.model, usage };
  if (!request.stream) {
    const content = steps.flatMap((step) => blockOf(step, at, request)?.whole ?? []);
    out.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ ...message, content, ...stop }));
    return;
  }
  out.writeHead(200, { 'content-type': 'text/event-stream' });
  const emit = (type: string, data: object = {}) => {
    out.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    return !out.destroyed;
  };
  emit('message_start', { message: { ...message, content: [], stop_reason: null, stop_sequence: null } });
  let index = 0;
  for (const step of steps) {
    if (step.sleep) await sleep(step.sleep, undefined, { ref: false });
    const block = blockOf(step, at, request);
    if (!block) continue;
    emit('content_block_start', { index, content_block: block.start });
    await pace(block.pieces, step.rate, (piece) =>
      emit('content_block_delta', { index, delta: { type: block.kind, [block.field]: piece } }),
    );
    if (step === failure) return sleep(200).then(() => void out.destroy());
    emit('content_block_stop', { index: index++ });
  }
  emit('message_delta', { delta: stop, usage });
  emit('message_stop');
  out.end();
}
