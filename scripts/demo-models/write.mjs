// Writes the demo's models: node --import tsx scripts/demo-models/write.mjs [file names]
import { mkdir, writeFile } from 'node:fs/promises';
import { bottle } from './bottle.mjs';
import { chair } from './chair.mjs';
import { gearbox } from './gearbox.mjs';
import { robot } from './robot.mjs';
import { sunset } from './sunset.mjs';

const FOLDER = new URL('../../demo/models/', import.meta.url);
const FILES = {
  'robot.glb': robot,
  'chair.glb': chair,
  'gearbox.glb': gearbox,
  'bottle.glb': bottle,
  'sunset.hdr': sunset,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FILES);
await mkdir(FOLDER, { recursive: true });
for (const name of wanted) {
  if (!Object.hasOwn(FILES, name))
    throw new Error(`${name} is not one of ${Object.keys(FILES).join(', ')}`);
  const bytes = await FILES[name]();
  await writeFile(new URL(name, FOLDER), bytes);
  console.log(`${name}: ${Math.round(bytes.length / 1000)} kB`);
}
