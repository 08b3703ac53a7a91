import { execSync } from 'node:child_process';
import { ROOT } from '../paths.mjs';

/** Builds taos.js and its chunks, without the other entries. */
export function buildElements() {
  execSync('npx rollup -c --silent --environment TAOS_ENTRY:taos', { cwd: ROOT, stdio: 'inherit' });
}
