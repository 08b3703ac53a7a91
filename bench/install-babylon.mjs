import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../scripts/paths.mjs';
import { BABYLON_FOLDER } from './viewers.mjs';

export function installBabylon() {
  if (existsSync(join(ROOT, BABYLON_FOLDER))) return;
  execSync('npm ci --ignore-scripts', { cwd: join(ROOT, 'bench'), stdio: 'inherit' });
}
