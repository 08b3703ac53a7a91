import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../scripts/paths.mjs';
import { BABYLON_FOLDER, THREE_FOLDER } from './viewers.mjs';

/** The peers that only the benchmark uses. */
export function installPeers() {
  if ([BABYLON_FOLDER, THREE_FOLDER].every((folder) => existsSync(join(ROOT, folder)))) return;
  execSync('npm ci --ignore-scripts', { cwd: join(ROOT, 'bench'), stdio: 'inherit' });
}
