import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import sharp from 'sharp';

const LABEL_HEIGHT = 16;
const background = '#808080';

/** Lays `{ image, label }` tiles out in one PNG, each in a square of `size` px. */
export async function writeContactSheet(file, tiles, { columns, size }) {
  const cellHeight = size + LABEL_HEIGHT;
  const layers = await Promise.all(
    tiles.map(async ({ image, label }, index) => {
      const left = (index % columns) * size;
      const top = Math.floor(index / columns) * cellHeight;
      const caption = `<svg width="${size}" height="${LABEL_HEIGHT}"><rect width="100%" height="100%"/><text x="2" y="12" font-size="${size < 200 ? 9 : 12}" font-family="sans-serif" fill="#fff">${label.replace(/[<&]/g, ' ')}</text></svg>`;
      const picture = sharp(image).resize(size, size, { fit: 'contain', background });
      return [
        { input: Buffer.from(caption), left, top },
        { input: await picture.png().toBuffer(), left, top: top + LABEL_HEIGHT },
      ];
    }),
  );
  const width = Math.min(columns, tiles.length) * size;
  const height = Math.ceil(tiles.length / columns) * cellHeight;
  await mkdir(dirname(file), { recursive: true });
  await sharp({ create: { width, height, channels: 3, background } })
    .composite(layers.flat())
    .toFile(file);
}
