// A facet's normal is not read: it only repeats the winding, and exporters often leave it out.
import { forEach, type Sliced } from '../../base/sliced.js';
import { buildModel } from '../polygons/build-model.js';
import { IndexList } from '../polygons/index-list.js';
import { withoutComment } from '../polygons/names.js';
import { Polygons, type Batch } from '../polygons/polygons.js';
import { StreamScanner, type StreamReader } from '../polygons/stream-scanner.js';
import type { Reading } from '../reading.js';
import { HEADER_BYTES, MAX_FACETS, TRIANGLE_BYTES } from './binary-layout.js';

const FACETS_BETWEEN_PAUSES = 4096;
const COLOR_AT = 48;
const COLOR_FLAG = 0x8000;
/** The plain material's grey, in sRGB, for the facets of a coloured file that have no colour. */
const UNPAINTED = [0.665, 0.665, 0.665, 1];

/** A binary file may start with "solid" too, but no text reads as so few facets or has a zero byte. */
function isBinary({ bytes, view }: StreamScanner): boolean {
  if (bytes.length < HEADER_BYTES) return false;
  if (view.getUint32(HEADER_BYTES - 4, true) < MAX_FACETS) return true;
  return bytes.subarray(HEADER_BYTES - 4, HEADER_BYTES + TRIANGLE_BYTES).includes(0);
}

const mismatch = (declared: number, held: number): string =>
  `its header gives ${declared} triangles, but it holds ${held}`;

function cutOff(context: Reading, declared: number, held: number): Error {
  return context.error('invalid-model', `${mismatch(declared, held)}. It may be cut off`);
}

/** Leaves the scanner at the first facet. */
function* readCount(scanner: StreamScanner, context: Reading): Sliced<number> {
  const declared = scanner.view.getUint32(HEADER_BYTES - 4, true);
  scanner.at = HEADER_BYTES;
  if (declared === 0 && scanner.lacks(Infinity)) yield;
  const room = Math.floor(scanner.leastLeft / TRIANGLE_BYTES);
  if (declared > room && scanner.knowsSize) throw cutOff(context, declared, room);
  context.check('maxBytes', HEADER_BYTES + declared * TRIANGLE_BYTES);
  if (declared > 0 || room < 1) return declared;
  context.warn('repaired', mismatch(declared, room));
  return room;
}

/**
 * Materialise's files give a default after "COLOR=" in the header, and clear the flag of a facet
 * with its own colour, red lowest. VisCAM's and SolidView's set the flag, and have blue lowest.
 */
function* addColors(header: Uint8Array, words: IndexList, { colors }: Polygons): Sliced {
  const mark = String.fromCharCode(...header.subarray(0, -8)).indexOf('COLOR=');
  const materialise = mark >= 0;
  const ownFlag = materialise ? 0 : COLOR_FLAG;
  let allBits = 0;
  yield* forEach(words.length, (facet) => (allBits |= words.get(facet)));
  if (!materialise && allBits < COLOR_FLAG) return;
  const fallback = materialise
    ? [...header.subarray(mark + 6, mark + 9), 255].map((byte) => byte / 255)
    : UNPAINTED;
  yield* forEach(words.length, (facet) => {
    const word = words.get(facet);
    // Words that are all zero were left unset, and do not mean a black model.
    const own = allBits !== 0 && (word & COLOR_FLAG) === ownFlag;
    for (let i = 0; i < 3; i++) {
      colors.push(own ? ((word >> (5 * (materialise ? i : 2 - i))) & 31) / 31 : fallback[i]);
    }
    colors.push(1);
  });
}

function* readBinary(scanner: StreamScanner, polygons: Polygons): Sliced {
  const { context, positions } = polygons;
  const header = scanner.bytes.slice(0, HEADER_BYTES);
  const count = yield* readCount(scanner, context);
  polygons.loose = 'triangles';
  positions.setAside(count * 9);
  const words = new IndexList(context);
  for (let facet = 0; facet < count; facet++) {
    if (scanner.lacks(TRIANGLE_BYTES) || facet % FACETS_BETWEEN_PAUSES === 0) yield;
    const { view, at } = scanner;
    if (at + TRIANGLE_BYTES > view.byteLength) throw cutOff(context, count, facet);
    for (let i = 3; i < 12; i++) positions.push(view.getFloat32(at + i * 4, true));
    words.push(view.getUint16(at + COLOR_AT, true));
    scanner.at += TRIANGLE_BYTES;
  }
  yield* addColors(header, words, polygons);
}

function* readText(scanner: StreamScanner, polygons: Polygons): Sliced {
  const { context, positions } = polygons;
  let name = '';
  let batch: Batch | undefined;
  let corners = 0;
  positions.mayRound = true;
  for (;;) {
    while (scanner.lacksLine()) yield;
    if (scanner.done) break;
    if (scanner.due) yield;
    const word = scanner.word();
    if (word === 'vertex') {
      if (++corners > 3) positions.mayRound = false;
      polygons.addCorner(positions.length / 3);
      for (let axis = 0; axis < 3; axis++) positions.push(scanner.number());
    } else if (corners > 0 && /^(end|facet|outer|solid)/.test(word)) {
      if (corners < 3) throw scanner.error(`a facet has only ${corners} of its 3 vertices`);
      polygons.endFace((batch ??= polygons.batchOf(polygons.addGroup(name), 'triangles')));
      corners = 0;
    }
    if (word === 'solid') name = withoutComment(scanner.rest());
    if (word === 'solid' || word === 'endsolid') batch = undefined;
    if (word === '' || word === 'endsolid') scanner.nextLine();
  }
  if (corners > 0) throw context.error('invalid-model', 'it is cut off inside a facet');
  if (batch) context.warn('repaired', 'it has no "endsolid", so it may be cut off');
}

export const readStl: StreamReader = async (stream, context) => {
  const scanner = await StreamScanner.open(stream, context);
  const binary = isBinary(scanner);
  const polygons = new Polygons(context, binary ? Float32Array : Float64Array);
  await scanner.run((binary ? readBinary : readText)(scanner, polygons));
  return buildModel(polygons);
};
