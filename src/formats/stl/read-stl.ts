// A facet's normal is not read: it only repeats the winding, and exporters often leave it out.
import { inBlocks, type Sliced } from '../../base/sliced.js';
import type { ModelReader, ReadContext } from '../model-reader.js';
import { buildModel } from '../polygons/build-model.js';
import { withoutComment } from '../polygons/names.js';
import { NONE, Polygons, type Batch } from '../polygons/polygons.js';
import { TextScanner } from '../polygons/text-scanner.js';
import { HEADER_BYTES, TRIANGLE_BYTES } from './binary-layout.js';

const COLOR_AT = 48;
const COLOR_FLAG = 0x8000;
/** The plain material's grey, in sRGB, for the facets of a coloured file that have no colour. */
const UNPAINTED = [0.665, 0.665, 0.665, 1];

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A binary file may start with "solid" too, but its count of triangles has a zero byte. */
function isBinary(bytes: Uint8Array): boolean {
  if (bytes.length < HEADER_BYTES) return false;
  const declared = viewOf(bytes).getUint32(HEADER_BYTES - 4, true);
  if (HEADER_BYTES + declared * TRIANGLE_BYTES === bytes.length) return true;
  return bytes.subarray(HEADER_BYTES - 4, HEADER_BYTES + TRIANGLE_BYTES).includes(0);
}

function triangleCountOf(bytes: Uint8Array, context: ReadContext): number {
  const declared = viewOf(bytes).getUint32(HEADER_BYTES - 4, true);
  const room = (bytes.length - HEADER_BYTES) / TRIANGLE_BYTES;
  const cause = `its header gives ${declared} triangles, but it holds ${Math.floor(room)}`;
  if (declared > room) throw context.error('invalid-model', `${cause}. It may be cut off`);
  if (declared > 0 || room < 1) return declared;
  context.warn('repaired', cause);
  return Math.floor(room);
}

/**
 * Materialise's files give a default after "COLOR=" in the header, and clear the flag of a facet
 * with its own colour, red lowest. VisCAM's and SolidView's set the flag, and have blue lowest.
 */
function* readBinary(bytes: Uint8Array, polygons: Polygons): Sliced {
  const { context, positions, colors } = polygons;
  const view = viewOf(bytes);
  const count = triangleCountOf(bytes, context);
  context.check('maxDecodedBytes', count * 36);
  const colorWord = (triangle: number): number =>
    view.getUint16(HEADER_BYTES + triangle * TRIANGLE_BYTES + COLOR_AT, true);

  const mark = String.fromCharCode(...bytes.subarray(0, HEADER_BYTES - 8)).indexOf('COLOR=');
  const materialise = mark >= 0;
  const ownFlag = materialise ? 0 : COLOR_FLAG;
  let flagged = false;
  let painted = false;
  yield* inBlocks(count, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) {
      flagged ||= colorWord(triangle) >= COLOR_FLAG;
      painted ||= colorWord(triangle) !== 0;
    }
  });
  const colored = materialise || flagged;
  const fallback = materialise
    ? [...bytes.subarray(mark + 6, mark + 9), 255].map((byte) => byte / 255)
    : UNPAINTED;
  if (colored) for (const level of fallback) colors.push(level);

  const colorOf = (triangle: number): number => {
    const word = colorWord(triangle);
    // Words that are all zero were left unset, and do not mean a black model.
    if (!painted || (word & COLOR_FLAG) !== ownFlag) return 0;
    for (let i = 0; i < 3; i++) colors.push(((word >> (5 * (materialise ? i : 2 - i))) & 31) / 31);
    colors.push(1);
    return colors.length / 4 - 1;
  };
  const batch = polygons.batchOf(polygons.addGroup(''), 'triangles');
  yield* inBlocks(count * 3, (start, end) => {
    for (let triangle = start / 3; triangle < end / 3; triangle++) {
      const at = HEADER_BYTES + triangle * TRIANGLE_BYTES + 12;
      const color = colored ? colorOf(triangle) : NONE;
      for (let i = 0; i < 9; i++) positions.push(view.getFloat32(at + i * 4, true));
      for (let i = 0; i < 3; i++) polygons.addCorner(triangle * 3 + i, NONE, NONE, color);
      polygons.endFace(batch);
    }
  });
}

function* readText(bytes: Uint8Array, polygons: Polygons): Sliced {
  const { context, positions } = polygons;
  const scanner = new TextScanner(bytes, context);
  let name = '';
  let batch: Batch | undefined;
  let corners = 0;
  while (!scanner.done) {
    if (scanner.due) yield;
    const word = scanner.word();
    if (word === 'vertex') {
      polygons.addCorner(positions.length / 3);
      for (let axis = 0; axis < 3; axis++) positions.push(scanner.number());
      corners++;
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

export const readStl: ModelReader = async (bytes, context) => {
  const binary = isBinary(bytes);
  const polygons = new Polygons(context, binary ? Float32Array : Float64Array);
  await context.run((binary ? readBinary : readText)(bytes, polygons));
  return buildModel(polygons);
};
