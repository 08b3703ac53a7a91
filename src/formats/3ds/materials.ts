import type { Material } from '../../scene/material.js';
import { createTexture, type Texture } from '../../scene/texture.js';
import type { ReadContext } from '../model-reader.js';
import { plainMaterial } from '../polygons/plain-material.js';
import { linearFromSrgb } from '../srgb.js';
import { firstWith, type Chunk } from './chunk.js';

const NAME = 0xa000;
const DIFFUSE = 0xa020;
const SHININESS = 0xa040;
const TRANSPARENCY = 0xa050;
const COLOR_MAP = 0xa200;
const MAP = {
  file: 0xa300,
  scaleU: 0xa354,
  scaleV: 0xa356,
  offsetU: 0xa358,
  offsetV: 0xa35a,
  angle: 0xa35c,
};
const BYTE_COLORS = [0x11, 0x12];
const WHOLE_PERCENTAGE = 0x30;

const clamp = (value: number): number => Math.min(Math.max(value, 0), 1);

function colorIn(chunk?: Chunk): number[] | undefined {
  const [color] = chunk?.children() ?? [];
  if (!color) return undefined;
  const levels = BYTE_COLORS.includes(color.id)
    ? [0, 1, 2].map(() => color.byte() / 255)
    : color.floats(3);
  return levels.map((level) => linearFromSrgb(clamp(level)));
}

function shareIn(chunk?: Chunk): number | undefined {
  const [share] = chunk?.children() ?? [];
  return share && clamp(share.id === WHOLE_PERCENTAGE ? share.short() / 100 : share.floats(1)[0]);
}

function textureIn(chunk: Chunk | undefined, context: ReadContext): Texture | undefined {
  const fields = chunk?.children() ?? [];
  const path = firstWith(fields, MAP.file)?.text();
  if (!path) return undefined;
  const number = (id: number): number => firstWith(fields, id)?.floats(1)[0] ?? 0;
  if (number(MAP.angle)) context.warn('left-out', 'the angle of a map is ignored');
  const [u, v] = [number(MAP.scaleU) || 1, number(MAP.scaleV) || 1];
  // A map is tiled about its middle, and its v points up.
  return createTexture(context.image(path), {
    scale: [u, v],
    offset: [0.5 - u * (0.5 + number(MAP.offsetU)), 0.5 - v * (0.5 - number(MAP.offsetV))],
  });
}

export function readMaterial(chunk: Chunk, context: ReadContext): Material {
  const fields = chunk.children();
  const material = plainMaterial({ name: firstWith(fields, NAME)?.text() ?? '' });
  const texture = textureIn(firstWith(fields, COLOR_MAP), context);
  // Here a map takes the place of the colour.
  const [red, green, blue] = texture
    ? [1, 1, 1]
    : (colorIn(firstWith(fields, DIFFUSE)) ?? material.baseColor);
  const opacity = 1 - (shareIn(firstWith(fields, TRANSPARENCY)) ?? 0);
  const shininess = shareIn(firstWith(fields, SHININESS));
  material.baseColor = [red, green, blue, opacity];
  if (opacity < 1) material.alphaMode = 'blend';
  // Phong's exponent is 2 to the power of ten times the shininess.
  if (shininess !== undefined) material.roughness = (2 / (2 ** (10 * shininess) + 2)) ** 0.25;
  if (texture) material.textures.baseColor = texture;
  return material;
}
