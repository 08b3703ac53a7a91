// npm run build:demo: writes the demo as files that any static host can serve.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DIST, ROOT } from './paths.mjs';

const site = join(ROOT, 'out/site');
rmSync(site, { recursive: true, force: true });
cpSync(join(ROOT, 'demo'), site, { recursive: true });
cpSync(DIST, join(site, 'dist'), { recursive: true });
console.log(`The demo is in ${site}`);
