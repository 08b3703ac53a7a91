// Draws docs/images/hero.webp from the built bundle: node scripts/readme-picture.mjs
import { join } from 'node:path';
import sharp from 'sharp';
import { photographDemo } from './demo-photographer.mjs';
import { ROOT } from './paths.mjs';

/** The front page's scene, in a room that fills a wide picture. */
const ROOM = `<taos-group rotation="0 8 0" no-frame>
  <taos-primitive type="plane" size="9 6" position="0 -0.18 1.4" color="#ecdfcd" roughness="1"></taos-primitive>
  <taos-primitive type="rectangle" size="9 4" position="0 1.5 -1.5" color="#ecdfcd" roughness="1"></taos-primitive>
</taos-group>`;

await photographDemo(async (photograph) => {
  const [png] = await photograph('index.html', {
    width: 1400,
    height: 700,
    attributes: {
      'camera-orbit': '8deg 81deg 4.35m',
      'camera-target': '0 0.47m 0',
      'environment-intensity': 0.55,
    },
    children: ROOM,
    time: 0.2,
  });
  await sharp(png).webp({ quality: 90 }).toFile(join(ROOT, 'docs/images/hero.webp'));
});
