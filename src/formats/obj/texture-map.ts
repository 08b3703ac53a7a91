import {
  createTexture,
  DEFAULT_SAMPLER,
  type Texture,
  type TextureImage,
} from '../../scene/texture.js';
import { fileNameIn } from '../polygons/names.js';

/** Options that take up to three numbers, and options that take one word. */
const OPTION =
  /^-(?:(s|o|t|mm|bm|boost|texres)((?:\s+[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?(?=\s)){1,3})|(blendu|blendv|cc|clamp|imfchan|type|colorspace)\s+(\S+))\s+/i;

export interface TextureMap {
  texture: Texture;
  /** From `-bm`. */
  strength: number;
  /** From `-imfchan`: an index into RGBA. */
  channel?: number;
}

export function unquote(name: string): string {
  return name.replace(/^(["'])(.*)\1$/, '$2');
}

/** The numbers that a statement holds, without its words. */
export function numbersOf(text = ''): number[] {
  return text
    .split('#', 1)[0]
    .split(/\s+/)
    .map((word) => parseFloat(word.replace(',', '.')))
    .filter((value) => Number.isFinite(Math.fround(value)));
}

/** Parts a map's options from its file name, which may hold spaces. Nothing if it names no file. */
export function parseMap(
  statement: string,
): { path: string; options: Map<string, string> } | undefined {
  const options = new Map<string, string>();
  let rest = fileNameIn(statement);
  for (let found; (found = OPTION.exec(rest)); rest = rest.slice(found[0].length)) {
    options.set((found[1] ?? found[3]).toLowerCase(), (found[2] ?? found[4]).toLowerCase());
  }
  // Some exporters put the strength after the name.
  const [name, lateStrength] = rest.split(/\s-bm\s/i);
  const path = unquote(name.trim());
  if (lateStrength && !options.has('bm')) options.set('bm', lateStrength);
  return path === '' || path === '.' ? undefined : { path, options };
}

export function readTextureMap(
  statement: string,
  folder: string,
  imageAt: (path: string) => TextureImage,
): TextureMap | undefined {
  const parsed = parseMap(statement);
  if (!parsed) return;
  const { path, options } = parsed;
  const [scaleU = 1, scaleV = 1] = numbersOf(options.get('s'));
  const [offsetU = 0, offsetV = 0] = numbersOf(options.get('o'));
  const wrap = options.get('clamp') === 'on' ? 'clamp-to-edge' : 'repeat';
  const isAbsolute = /^([a-z][\w+.-]*:|[\\/])/i.test(path);
  const texture = createTexture(imageAt(isAbsolute ? path : folder + path), {
    sampler: { ...DEFAULT_SAMPLER, wrapU: wrap, wrapV: wrap },
    scale: [scaleU, scaleV],
    // The options are for a v that points up.
    offset: [offsetU, 1 - scaleV - offsetV],
  });
  const channel = ['r', 'g', 'b', 'm'].indexOf(options.get('imfchan') ?? '');
  const [strength = 1] = numbersOf(options.get('bm'));
  return { texture, strength, channel: channel < 0 ? undefined : channel };
}
