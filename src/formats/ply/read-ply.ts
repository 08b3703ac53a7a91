import type { Sliced } from '../../base/sliced.js';
import { buildModel } from '../polygons/build-model.js';
import { NONE } from '../polygons/corners.js';
import { stemOf } from '../polygons/names.js';
import type { NumberList } from '../polygons/number-list.js';
import { Polygons, type Batch, type Group } from '../polygons/polygons.js';
import type { PositionList, Precision } from '../polygons/position-list.js';
import { StreamScanner, type StreamReader } from '../polygons/stream-scanner.js';
import type { Reading } from '../reading.js';
import { PlyColors } from './colors.js';
import { FLOAT, readHeader, type Element, type Header } from './header.js';
import { salvageCloud } from './lost-returns.js';
import { RowReader, type Row } from './rows.js';

const MAX_TEXTURES = 256;
/** What a face of three corners takes in a large mesh. */
const TRIANGLE_BYTES = 12;

/** The ways that exporters name each set of properties. */
const NAMES = {
  position: ['x y z'],
  normal: ['nx ny nz', 'normal_x normal_y normal_z'],
  uv: ['s t', 'u v', 'texture_u texture_v', 'texture_s texture_t', 'tx ty'],
  color: ['red green blue', 'r g b', 'diffuse_red diffuse_green diffuse_blue'],
  alpha: ['alpha', 'a', 'diffuse_alpha'],
  corners: ['vertex_indices', 'vertex_index'],
  cornerUvs: ['texcoord'],
  texture: ['texnumber'],
  ends: ['vertex1 vertex2'],
};

function find({ properties }: Element, set: keyof typeof NAMES): number[] | undefined {
  return NAMES[set]
    .map((names) =>
      names.split(' ').map((name) => properties.findIndex((own) => own.name === name)),
    )
    .find((indices) => !indices.includes(-1));
}

/** What the readers of elements share. */
interface Ply {
  polygons: Polygons;
  group: Group;
  colors: PlyColors;
  /** Adds a corner at a vertex. Without a UV or a colour of its own, it has the vertex's. */
  addCorner(vertex: number, uv?: number, color?: number): void;
}

type ElementReader = (element: Element, ply: Ply) => (row: Row) => void;

function required(element: Element, set: keyof typeof NAMES, { polygons }: Ply): number[] {
  const indices = find(element, set);
  if (indices) return indices;
  const cause = `its "${element.name}" elements have no ${NAMES[set][0].replaceAll(' ', ', ')}`;
  throw polygons.context.error('invalid-model', cause);
}

function colorReader(element: Element, { colors }: Ply): ((row: Row) => number) | undefined {
  const rgb = find(element, 'color');
  return rgb && colors.reader(element, [...rgb, ...(find(element, 'alpha') ?? [])]);
}

const readVertex: ElementReader = (element, ply) => {
  const { positions, normals, uvs } = ply.polygons;
  const position = required(element, 'position', ply);
  const normal = find(element, 'normal') ?? [];
  const uv = find(element, 'uv');
  const addColor = colorReader(element, ply);
  return (row) => {
    const { values } = row;
    for (const i of position) positions.push(values[i]);
    for (const i of normal) normals.push(values[i]);
    if (uv) {
      uvs.push(values[uv[0]]);
      uvs.push(1 - values[uv[1]]);
    }
    addColor?.(row);
  };
};

const readFace: ElementReader = (element, ply) => {
  const { polygons, group } = ply;
  const { uvs } = polygons;
  const [corners] = required(element, 'corners', ply);
  const cornerUvs = find(element, 'cornerUvs')?.[0];
  const texture = find(element, 'texture')?.[0];
  const addColor = colorReader(element, ply);
  const batches = new Map<number, Batch>();
  const materials = [...polygons.materials.keys()];
  return (row) => {
    const vertices = row.lists[corners];
    const coordinates = cornerUvs === undefined ? undefined : row.lists[cornerUvs];
    const color = addColor?.(row);
    for (let i = 0; i < vertices.length; i++) {
      const ownUv = coordinates?.length === vertices.length * 2;
      ply.addCorner(vertices[i], ownUv ? uvs.length / 2 : undefined, color);
      if (!ownUv) continue;
      uvs.push(coordinates[i * 2]);
      uvs.push(1 - coordinates[i * 2 + 1]);
    }
    const named = texture === undefined ? 0 : row.values[texture];
    const number = named in materials ? named : NONE;
    if (!batches.has(number)) {
      batches.set(number, polygons.batchOf(group, 'triangles', materials[number]));
    }
    polygons.endFace(batches.get(number)!);
  };
};

/** An index of -1 starts a new strip. */
const readStrips: ElementReader = (element, ply) => {
  const { polygons, group } = ply;
  const [corners] = required(element, 'corners', ply);
  const batch = polygons.batchOf(group, 'triangles');
  return ({ lists }) => {
    const strip = lists[corners];
    for (let i = 0, length = 0; i < strip.length; i++) {
      length = strip[i] === -1 ? 0 : length + 1;
      if (length < 3) continue;
      ply.addCorner(strip[i - (length % 2 ? 2 : 1)]);
      ply.addCorner(strip[i - (length % 2 ? 1 : 2)]);
      ply.addCorner(strip[i]);
      polygons.endFace(batch);
    }
  };
};

const readEdge: ElementReader = (element, ply) => {
  const { polygons, group } = ply;
  const ends = find(element, 'ends');
  const list = ends ? NONE : required(element, 'corners', ply)[0];
  const addColor = colorReader(element, ply);
  const batch = polygons.batchOf(group, 'lines');
  return (row) => {
    const color = addColor?.(row);
    for (const vertex of ends?.map((i) => row.values[i]) ?? row.lists[list]) {
      ply.addCorner(vertex, undefined, color);
    }
    polygons.endFace(batch);
  };
};

/** Those that join vertices. Any other element is read past. */
const CONNECTIONS = new Map([
  ['face', readFace],
  ['tristrips', readStrips],
  ['edge', readEdge],
]);

/** Floats lose nothing where the file holds floats. */
function precisionOf({ format }: Header, vertices: Element): Precision {
  const isFloat = (property: number): boolean => vertices.properties[property].type === FLOAT;
  const hasLists = vertices.properties.some(({ lengthType }) => lengthType);
  const exact = format !== 'ascii' && !hasLists && find(vertices, 'position')?.every(isFloat);
  return exact ? Float32Array : Float64Array;
}

/** Each list that the vertices fill, and how many numbers one adds to it. */
function listsFor(vertices: Element, polygons: Polygons): [NumberList | PositionList, number][] {
  const { positions, normals, uvs, colors } = polygons;
  const lists: [NumberList | PositionList, number][] = [[positions, 3]];
  if (find(vertices, 'normal')) lists.push([normals, 3]);
  if (find(vertices, 'uv')) lists.push([uvs, 2]);
  if (find(vertices, 'color')) lists.push([colors, 4]);
  return lists;
}

/** Refuses what the header shows to be too large, without waiting for the rest. */
function checkSize({ elements }: Header, vertices: Element, polygons: Polygons): void {
  const numbers = listsFor(vertices, polygons).reduce((sum, [, size]) => sum + size, 0);
  const faces = elements.find(({ name }) => name === 'face')?.count ?? 0;
  polygons.context.check('maxDecodedBytes', vertices.count * numbers * 4 + faces * TRIANGLE_BYTES);
}

/** The file names of its textures, by the keys of their materials. */
function texturesOf(
  { elements, textures }: Header,
  vertices: Element,
  context: Reading,
): Map<string, string> {
  const hasUvs = find(vertices, 'uv') ?? elements.some((element) => find(element, 'cornerUvs'));
  return new Map(
    textures.slice(0, hasUvs ? MAX_TEXTURES : 0).map((written, number) => [
      `texture ${number}`,
      // MeshLab and VCGlib write this for the model's own name.
      written.replaceAll('<this>', (mark) => stemOf(context.name) ?? mark),
    ]),
  );
}

function* readElements(
  scanner: StreamScanner,
  header: Header,
  vertices: Element,
  polygons: Polygons,
): Sliced {
  const { context } = polygons;
  const { elements } = header;
  const hasUvs = !!find(vertices, 'uv');
  const hasNormals = !!find(vertices, 'normal');
  const hasColors = !!find(vertices, 'color');
  yield* salvageCloud(scanner, header, vertices, context);
  const isCloud = !elements.some(({ name, count }) => count > 0 && CONNECTIONS.has(name));
  polygons.positions.mayRound = isCloud;
  if (isCloud && scanner.leastLeft >= vertices.count * vertices.properties.length) {
    for (const [list, size] of listsFor(vertices, polygons)) list.setAside(vertices.count * size);
  }
  const rows = new RowReader(scanner, header.format, context);
  const ply: Ply = {
    polygons,
    group: polygons.addGroup(''),
    colors: new PlyColors(polygons.colors),
    addCorner(vertex, uv = hasUvs ? vertex : NONE, color = hasColors ? vertex : NONE) {
      if (!(vertex >= 0 && vertex < vertices.count && Number.isInteger(vertex))) {
        throw rows.error(`vertex ${vertex} is out of range, as there are ${vertices.count}`);
      }
      // Without normals, any one index numbers the vertices as their own would, and takes less room.
      polygons.addCorner(vertex, uv, hasNormals ? vertex : 0, color);
    },
  };

  // Vertices go first, wherever they are, so that a vertex's index holds in every list.
  const before = elements.slice(0, elements.indexOf(vertices));
  if (before.length > 0 && scanner.lacks(Infinity)) yield;
  const start = { at: scanner.at, line: scanner.line };
  for (const element of before) yield* rows.read(element, () => {});
  yield* rows.read(vertices, readVertex(vertices, ply));
  if (before.length > 0) Object.assign(scanner, start);
  for (const element of before.length > 0 ? elements : elements.slice(1)) {
    const reader = element.count > 0 ? CONNECTIONS.get(element.name) : undefined;
    yield* rows.read(element, reader?.(element, ply) ?? (() => {}));
  }
  yield* ply.colors.finish();
}

export const readPly: StreamReader = async (stream, context, askForMaterials) => {
  const scanner = await StreamScanner.open(stream, context);
  const header = await scanner.run(readHeader(scanner));
  const vertices = header.elements.find(({ name }) => name === 'vertex');
  if (!vertices) throw context.error('invalid-model', 'it has no "vertex" element');
  context.check('maxDecodedBytes', vertices.count * 12);
  const polygons = new Polygons(context, precisionOf(header, vertices));
  // Of a file that is all here, the rows say better what is wrong.
  if (!scanner.knowsSize) checkSize(header, vertices, polygons);
  const textures = texturesOf(header, vertices, context);
  if (textures.size > 0) Object.assign(polygons, await askForMaterials({ textures }));
  await scanner.run(readElements(scanner, header, vertices, polygons));
  return buildModel(polygons);
};
