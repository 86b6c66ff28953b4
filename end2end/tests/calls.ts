// What the page would ask the host, without a page.
import { randomUUID } from 'node:crypto';

export const arrange = (host, command) => host.call('arrange', { id: randomUUID(), command });
export const find = (host, words) => host.call('search', { query: { words, limit: 20, wait: true } });
export const failures = async (host) => (await host.cli('doctor')).filter(({ state }) => state === 'fail');

export async function upload(host, folder, name, body) {
  return (await host.fetch(`/upload?${new URLSearchParams({ folder, name })}`, { method: 'POST', body })).text();
}

export async function append(host, path, insert) {
  const { text, revision } = (await host.call('open-file', { path })).Text;
  const edits = [{ from: text.length, to: text.length, insert }];
  return host.call('save', { id: randomUUID(), text: { path, base: revision, edits } });
}

/** The answer or the refusal, as text. */
export const outcome = (call) => call.then(JSON.stringify, (error) => `refused: ${error.message}`);
