// Draws the pictures of docs/sdf.md from the built bundle: node scripts/sdf-pictures.mjs
import { join } from 'node:path';
import sharp from 'sharp';
import { photographDemo } from './demo-photographer.mjs';
import { ROOT } from './paths.mjs';

const VIEWS = ['sdf-slice', 'sdf-surface', 'sdf-gradient', 'sdf-steps'];
const ATTRIBUTES = {
  quality: 'fast',
  'sdf-resolution': 96,
  'sdf-slice': 'z 0.5',
  'camera-orbit': '30deg 80deg 140%',
};

await photographDemo(async (photograph) => {
  for (const debug of VIEWS) {
    const attributes = { ...ATTRIBUTES, debug };
    const [png] = await photograph('inspector.html', { width: 400, height: 400, attributes });
    await sharp(png)
      .webp({ quality: 90 })
      .toFile(join(ROOT, `docs/images/${debug}.webp`));
  }
});
