import { FormatError } from '../panorama-file.js';
import { FLOAT, HALF, UINT, type Channel } from './block.js';
import { ByteReader, damaged } from './byte-reader.js';

const PART = 'EXR header';
const FLAGS = { tiled: 0x200, deep: 0x800, multipart: 0x1000 };
const CUBE_MAP = 1;
const MAX_CHANNELS = 1024;

export interface Header {
  /** The number of the first row. */
  top: number;
  width: number;
  height: number;
  channels: Channel[];
  compression: number;
  tile?: { width: number; height: number };
  multipart: boolean;
}

function readAttributes(input: ByteReader): Map<string, ByteReader> {
  const attributes = new Map<string, ByteReader>();
  for (let name; (name = input.name());) {
    input.name();
    attributes.set(name, new ByteReader(input.take(input.int32()), PART));
  }
  return attributes;
}

function readChannels(input: ByteReader): Channel[] {
  const channels: Channel[] = [];
  for (let name; (name = input.name());) {
    const type = input.int32();
    const perceptual = (input.int32() & 255) !== 0;
    if (![UINT, HALF, FLOAT].includes(type) || channels.length >= MAX_CHANNELS) throw damaged(PART);
    if (input.int32() !== 1 || input.int32() !== 1) {
      throw new FormatError(`its channel ${name} is subsampled. Save it as RGB`);
    }
    channels.push({ name, type, size: type === HALF ? 2 : 4, perceptual });
  }
  return channels;
}

/** Describes the first part of the file, and leaves `input` at its table of blocks. */
export function readHeader(input: ByteReader): Header {
  input.skip(4);
  const flags = input.int32();
  const attributes = readAttributes(input);
  const multipart = (flags & FLAGS.multipart) !== 0;
  while (multipart && readAttributes(input).size > 0);
  const required = (name: string): ByteReader => {
    const value = attributes.get(name);
    if (!value) throw new FormatError(`its ${PART} has no ${name}`);
    return value;
  };

  const type = new TextDecoder().decode(attributes.get('type')?.bytes);
  if (multipart ? type.startsWith('deep') : flags & FLAGS.deep) {
    throw new FormatError('it is a deep EXR. Save it as a flat image');
  }
  if (attributes.get('envmap')?.uint8() === CUBE_MAP) {
    throw new FormatError('it is a cube map. Save it as an equirectangular panorama');
  }
  const window = required('dataWindow');
  const [left, top, right, bottom] = Array.from({ length: 4 }, () => window.int32());
  const tiles = flags & FLAGS.tiled || type === 'tiledimage' ? required('tiles') : undefined;
  const tile = tiles && { width: tiles.int32(), height: tiles.int32() };
  if (tile && (tile.width < 1 || tile.height < 1)) throw damaged(PART);
  return {
    top,
    width: right - left + 1,
    height: bottom - top + 1,
    channels: readChannels(required('channels')),
    compression: required('compression').uint8(),
    tile,
    multipart,
  };
}
