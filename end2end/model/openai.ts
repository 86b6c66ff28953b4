// The OpenAI Responses API, as far as Codex uses it.
import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { pace, piecesOf, type Position, type Response, type Step } from './script.ts';

type Content = string | { text?: string; encrypted_content?: string }[];

interface Item {
  type?: string;
  role?: string;
  content?: Content;
  output?: Content;
}

export interface ResponsesRequest {
  input: Item[];
}

const newId = (prefix: string) => `${prefix}_${randomUUID()}`;
const textOf = (content: Content = '') =>
  typeof content === 'string' ? content : content.map((part) => part.text ?? part.encrypted_content ?? '').join('\n');

/** What a person or a parent agent said, and not the context that Codex adds. */
function isPrompt(item: Item): boolean {
  if (item.type === 'agent_message') return textOf(item.content).startsWith('Message Type: NEW_TASK');
  return item.role === 'user' && !/^(<(?!image)\w|# AGENTS\.md)/.test(textOf(item.content));
}

export function position({ input }: ResponsesRequest): Position {
  const at = input.findLastIndex(isPrompt);
  const callsMade = input.slice(at + 1).filter((item) => item.type?.endsWith('_call')).length;
  return {
    prompt: textOf(input[at]?.content),
    callsMade,
    lastResult: textOf(input.findLast((item) => item.output)?.output),
  };
}

function toolCall({ tool: name, namespace, input }: Step) {
  const call = { call_id: newId('call'), name, namespace };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', ...call, input }
    : { type: 'function_call', ...call, arguments: JSON.stringify(input) };
}

export async function answer(at: Position, { steps, failure }: Response, out: ServerResponse): Promise<void> {
  out.writeHead(200, { 'content-type': 'text/event-stream' });
  const emit = (type: string, data: object) => {
    out.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    return !out.destroyed;
  };
  const id = newId('resp');
  emit('response.created', { response: { id } });
  for (const step of steps) {
    if (step.sleep) await sleep(step.sleep, undefined, { ref: false });
    const pieces = piecesOf(step, at);
    if (step.tool) {
      emit('response.output_item.done', { item: toolCall(step) });
    } else if (step.thinking !== undefined) {
      const item = { type: 'reasoning', id: newId('rs'), summary: [] };
      emit('response.output_item.added', { item });
      emit('response.output_item.done', {
        item: { ...item, summary: [{ type: 'summary_text', text: step.thinking }] },
      });
    } else if (pieces.length) {
      const item = { type: 'message', role: 'assistant', id: newId('msg'), content: [] };
      emit('response.output_item.added', { item });
      await pace(pieces, step.rate, (delta) => emit('response.output_text.delta', { item_id: item.id, delta }));
      if (step === failure) return sleep(200).then(() => void out.destroy());
      emit('response.output_item.done', {
        item: { ...item, content: [{ type: 'output_text', text: pieces.join('') }] },
      });
    }
  }
  const tokens = steps.find((step) => step.tokens)?.tokens ?? 1000;
  emit('response.completed', {
    response: { id, usage: { input_tokens: tokens, output_tokens: 50, total_tokens: tokens + 50 } },
  });
  out.end();
}
