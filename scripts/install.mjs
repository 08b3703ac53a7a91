// Installs the dependencies if any is missing, so it must itself need none.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.mjs';

const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json')));
const isInstalled = (name) => existsSync(join(ROOT, 'node_modules', name, 'package.json'));

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  execSync('npm install --include=dev --ignore-scripts', { cwd: ROOT, stdio: 'inherit' });
}
