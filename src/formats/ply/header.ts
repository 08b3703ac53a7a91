import type { Sliced } from '../../base/sliced.js';
import { fileNameIn } from '../polygons/names.js';
import type { StreamScanner } from '../polygons/stream-scanner.js';
import type { TextScanner } from '../polygons/text-scanner.js';

export interface NumberType {
  size: number;
  /** What stands for full brightness in a colour. */
  full: number;
  read(view: DataView, at: number, littleEndian: boolean): number;
}

const type = (size: number, full: number, read: NumberType['read']): NumberType => ({
  size,
  full,
  read,
});

const SIZED_TYPES = {
  int8: type(1, 255, (view, at) => view.getInt8(at)),
  uint8: type(1, 255, (view, at) => view.getUint8(at)),
  int16: type(2, 32767, (view, at, little) => view.getInt16(at, little)),
  uint16: type(2, 65535, (view, at, little) => view.getUint16(at, little)),
  int32: type(4, 255, (view, at, little) => view.getInt32(at, little)),
  uint32: type(4, 255, (view, at, little) => view.getUint32(at, little)),
  int64: type(8, 255, (view, at, little) => Number(view.getBigInt64(at, little))),
  uint64: type(8, 255, (view, at, little) => Number(view.getBigUint64(at, little))),
  float32: type(4, 1, (view, at, little) => view.getFloat32(at, little)),
  float64: type(8, 1, (view, at, little) => view.getFloat64(at, little)),
};

const TYPES = new Map(
  Object.entries({
    ...SIZED_TYPES,
    char: SIZED_TYPES.int8,
    uchar: SIZED_TYPES.uint8,
    short: SIZED_TYPES.int16,
    ushort: SIZED_TYPES.uint16,
    int: SIZED_TYPES.int32,
    uint: SIZED_TYPES.uint32,
    float: SIZED_TYPES.float32,
    double: SIZED_TYPES.float64,
  }),
);

export const FLOAT = SIZED_TYPES.float32;

const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

export interface Property {
  name: string;
  type: NumberType;
  /** Makes the property a list, and is the type of its length. */
  lengthType?: NumberType;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
}

export interface Header {
  format: string;
  elements: Element[];
  /** From MeshLab's "comment TextureFile" lines. */
  textures: string[];
}

function typeNamed(name: string, scanner: TextScanner): NumberType {
  const known = TYPES.get(name);
  if (!known) throw scanner.error(`${JSON.stringify(name)} is not a type of PLY`);
  return known;
}

function readProperty(scanner: TextScanner): Property {
  const first = scanner.word();
  const lengthType = first === 'list' ? typeNamed(scanner.word(), scanner) : undefined;
  const type = typeNamed(lengthType ? scanner.word() : first, scanner);
  return { name: scanner.word(), type, lengthType };
}

/** Leaves the scanner at the first byte of the data. Unknown lines are taken as comments. */
export function* readHeader(scanner: StreamScanner): Sliced<Header> {
  const header: Header = { format: '', elements: [], textures: [] };
  for (; ; scanner.nextLine()) {
    while (scanner.lacksLine()) yield;
    const word = scanner.word();
    if (word === 'end_header') break;
    if (scanner.done) throw scanner.error('its header has no "end_header"');
    if (scanner.due) yield;
    if (word === 'format') header.format = scanner.word();
    else if (word === 'element') {
      const name = scanner.word();
      const count = scanner.number();
      if (!Number.isInteger(count) || count < 0) throw scanner.error(`${count} is not a count`);
      header.elements.push({ name, count, properties: [] });
    } else if (word === 'property') {
      const element = header.elements.at(-1);
      if (!element) throw scanner.error('a property comes before any element');
      element.properties.push(readProperty(scanner));
    } else if (word === 'comment' && scanner.word() === 'texturefile') {
      header.textures.push(fileNameIn(scanner.rest()));
    }
  }
  if (!FORMATS.includes(header.format)) {
    throw scanner.error(
      `its format is ${JSON.stringify(header.format)}, not ${FORMATS.join(' or ')}`,
    );
  }
  scanner.nextLine();
  return header;
}
