// The pinned CLIs, always named by path and always pointed at the scripted model.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Agent } from '../model/moves.ts';

const MODULES = fileURLToPath(new URL('../node_modules', import.meta.url));
const PLATFORM = `${process.platform}-${process.arch}`;

export function programOf(agent: Agent): string {
  if (agent === 'claude') return join(MODULES, `@anthropic-ai/claude-code-${PLATFORM}/claude`);
  const vendor = join(MODULES, `@openai/codex-${PLATFORM}/vendor`);
  return join(vendor, readdirSync(vendor)[0] ?? '', 'bin/codex');
}

export function environmentOf(agent: Agent, modelUrl: string): Record<string, string> {
  if (agent === 'codex') return { SCRIPTED_KEY: 'not-a-real-key' };
  return {
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'not-a-real-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
}

/** Codex takes its model server from the user's own configuration. */
export function writeCodexHome(home: string, modelUrl: string, needsLogin = false): void {
  mkdirSync(join(home, '.codex'), { recursive: true });
  const config = `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
${needsLogin ? 'requires_openai_auth = true' : 'env_key = "SCRIPTED_KEY"'}
`;
  writeFileSync(join(home, '.codex/config.toml'), config);
}
