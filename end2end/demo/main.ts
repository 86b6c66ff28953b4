// `./x demo`: Folder Bot with no account. Everything lives in a scratch folder that is removed at the end.
import { Model } from '../model/server.ts';
import { stage } from './scene.ts';

// The listeners stay, so that a second Ctrl-C does not cut the clean-up short.
const stopped = new Promise((resolve) =>
  ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.on(signal, resolve)),
);
const model = await Model.start();
const host = await stage(model);
console.log((await host.run(['pair'], { LANG: process.env.LANG ?? '' })).stdout);
console.log(
  `This is a demo: the Claude Code CLI is real, and its model is scripted.\n데모예요. Claude Code CLI는 실제이고, 모델은 대본대로 답해요.\nVault: ${host.vault}  (Ctrl-C)`,
);
await stopped;
await host.destroy();
model.close();
