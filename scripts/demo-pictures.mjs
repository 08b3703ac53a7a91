// Draws demo/images, which the front page shows, as does each page where WebGPU is missing:
// node scripts/demo-pictures.mjs [NAME...]
import { join } from 'node:path';
import sharp from 'sharp';
import { photographDemo } from './demo-photographer.mjs';
import { ROOT } from './paths.mjs';

const SIZE = { width: 720, height: 540 };
const TILE = 230;

const PICTURES = {
  home: { path: 'index.html', width: 900, height: 750, time: 0.2 },
  configurator: { attributes: { 'camera-orbit': '28deg 76deg 110%' } },
  cad: { attributes: { 'camera-orbit': '35deg 62deg 90%', 'camera-target': 'auto 0.06m auto' } },
  interior: {},
  night: {},
  shapes: { count: 8, width: TILE, height: TILE },
  inspector: {},
  playground: { attributes: { src: 'models/bottle.glb', 'camera-orbit': '0deg 80deg 115%' } },
};

/** Six of the solids, in two rows. */
function sheetOf(tiles) {
  const layers = [0, 1, 3, 6, 7, 5].map((index, place) => ({
    input: tiles[index],
    left: (SIZE.width - 3 * TILE) / 2 + (place % 3) * TILE,
    top: (SIZE.height - 2 * TILE) / 2 + Math.floor(place / 3) * TILE,
  }));
  return sharp({ create: { ...SIZE, channels: 4, background: '#0000' } }).composite(layers);
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES);
await photographDemo(async (photograph) => {
  for (const name of names) {
    const { path = `${name}.html`, ...options } = PICTURES[name];
    const pictures = await photograph(path, { ...SIZE, ...options });
    const image = pictures.length > 1 ? sheetOf(pictures) : sharp(pictures[0]);
    await image.webp({ quality: 85 }).toFile(join(ROOT, `demo/images/${name}.webp`));
  }
});
