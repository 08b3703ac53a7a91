import type { Sliced } from '../../base/sliced.js';
import type { Topology } from '../../geometry/mesh.js';
import { buildModel } from '../polygons/build-model.js';
import { NONE } from '../polygons/corners.js';
import type { LibraryRequest } from '../polygons/looks.js';
import { nameOf } from '../polygons/names.js';
import type { NumberList } from '../polygons/number-list.js';
import { Polygons } from '../polygons/polygons.js';
import { StreamScanner, type StreamReader } from '../polygons/stream-scanner.js';
import { separateSides } from './back-to-back.js';
import { Outline } from './outline.js';
import { applyPolypaint, type PaintLine } from './polypaint.js';

const TOPOLOGIES = new Map<string, Topology>([
  ['f', 'triangles'],
  ['fo', 'triangles'],
  ['l', 'lines'],
  ['p', 'points'],
]);

const FREE_FORM = ['curv', 'curv2', 'surf'];
const POLYPAINT = [...new TextEncoder().encode('#MRGB')];
const MAX_INDEX = 2 ** 31 - 1;

class ObjParser {
  readonly libraries = new Set<string>();
  readonly polypaint: PaintLine[] = [];
  readonly #outline: Outline;
  readonly #scanner: StreamScanner;
  #smoothingGroup = 0;
  /** The highest vertex named so far. A face may name one that comes later. */
  #highest = { index: NONE, line: 0 };

  constructor(
    scanner: StreamScanner,
    private readonly polygons: Polygons,
  ) {
    this.#scanner = scanner;
    this.#outline = new Outline(polygons);
  }

  *parse(): Sliced {
    const scanner = this.#scanner;
    const { context, positions, normals } = this.polygons;
    for (; ; scanner.nextLine()) {
      while (scanner.lacksLine()) yield;
      if (scanner.done) break;
      if (scanner.due) yield;
      const keyword = scanner.word();
      if (keyword === 'v') this.#readVertex();
      else if (keyword === 'vt') this.#readUv();
      else if (keyword === 'vn') for (let i = 0; i < 3; i++) normals.push(scanner.number());
      else if (TOPOLOGIES.has(keyword)) {
        let size = 0;
        for (; scanner.hasMore(); size++) {
          this.#readCorner();
          if (scanner.due) yield;
        }
        this.#endFace(TOPOLOGIES.get(keyword)!, size);
      } else this.#readState(keyword);
    }
    const { index, line } = this.#highest;
    if (index * 3 >= positions.length) {
      const cause = `vertex ${index + 1} is out of range, as there are ${positions.length / 3}`;
      throw context.error('invalid-model', cause, `line ${line}`);
    }
  }

  #readState(keyword: string): void {
    const scanner = this.#scanner;
    const outline = this.#outline;
    const { polygons } = this;
    if (keyword === 's') {
      const word = scanner.word();
      this.#smoothingGroup = word === 'on' ? 1 : Number(word) || 0;
    } else if (keyword === 'mtllib') this.libraries.add(scanner.rest());
    else if (keyword === 'usemtl') outline.useMaterial(nameOf(scanner.restBytes()));
    else if (keyword === 'g') outline.startGroup(nameOf(scanner.restBytes()));
    else if (keyword === 'o') outline.startObject(nameOf(scanner.restBytes()));
    else if (FREE_FORM.includes(keyword)) {
      const cause = 'free-form curves and surfaces were left out';
      polygons.context.warn('left-out', cause, scanner.place);
    } else if (
      keyword === '' &&
      POLYPAINT.every((byte, i) => scanner.bytes[scanner.at + i] === byte)
    ) {
      scanner.at += POLYPAINT.length;
      this.polypaint.push({
        digits: scanner.rest(),
        vertexCount: polygons.positions.length / 3,
      });
    }
  }

  /** After x, y and z may come a weight, which only curves use, or a colour. */
  #readVertex(): void {
    const scanner = this.#scanner;
    const { positions, colors } = this.polygons;
    for (let axis = 0; axis < 3; axis++) positions.push(scanner.number());
    if (!scanner.hasMore()) return;
    const red = scanner.number();
    if (!scanner.hasMore()) return;
    const green = scanner.number();
    if (!scanner.hasMore()) return;
    // Vertices without a colour get one that is too bright for either scale, and so is white.
    while (colors.length / 4 < positions.length / 3 - 1)
      colors.push(colors.length % 4 < 3 ? Infinity : 1);
    colors.push(red);
    colors.push(green);
    colors.push(scanner.number());
    colors.push(1);
  }

  #readUv(): void {
    const scanner = this.#scanner;
    this.polygons.uvs.push(scanner.number());
    this.polygons.uvs.push(1 - (scanner.hasMore() ? scanner.number() : 0));
  }

  #readCorner(): void {
    const scanner = this.#scanner;
    const { polygons } = this;
    const written = scanner.index();
    const position = resolve(written, polygons.positions.length / 3);
    if (position === NONE) throw scanner.error(`vertex ${written} is out of range`);
    if (position > this.#highest.index) {
      this.#highest.index = position;
      this.#highest.line = scanner.line;
    }
    const uv = this.#readNextIndex(polygons.uvs, 2);
    const normal = this.#readNextIndex(polygons.normals, 3);
    polygons.addCorner(position, uv, normal, position);
  }

  #readNextIndex(list: NumberList, components: number): number {
    const scanner = this.#scanner;
    if (!scanner.slash() || scanner.atBreak) return NONE;
    return resolve(scanner.index(), list.length / components);
  }

  #endFace(topology: Topology, size: number): void {
    const { polygons } = this;
    if (topology === 'triangles' && size < 3) {
      const cause = 'a face with fewer than 3 corners was left out';
      polygons.context.warn('left-out', cause, this.#scanner.place);
    }
    this.#outline.endFace(topology, this.#smoothingGroup);
  }
}

/** Indices count from 1, or back from the end of what has been read. */
function resolve(written: number, count: number): number {
  const index = written < 0 ? count + written : written - 1;
  return Number.isInteger(index) && index >= 0 && index <= MAX_INDEX ? index : NONE;
}

function requestFor(
  libraries: Set<string>,
  { materialNames, groups, uvs, colors }: Polygons,
): LibraryRequest {
  const labels = new Set(
    groups.flatMap(({ batches }) => [...batches.values()].map(({ label }) => label!)),
  );
  return { libraries, materialNames, labels, hasUvs: uvs.length > 0, hasColors: colors.length > 0 };
}

export const readObj: StreamReader = async (stream, context, askForMaterials) => {
  const scanner = await StreamScanner.open(stream, context);
  const polygons = new Polygons(context);
  const parser = new ObjParser(scanner, polygons);
  await scanner.run(parser.parse());
  const { libraries, polypaint } = parser;
  if (libraries.size > 0 && polygons.materialNames.size > 0) {
    Object.assign(polygons, await askForMaterials(requestFor(libraries, polygons)));
  }
  const materials = [...polygons.materials.values()];
  // ZBrush writes the paint even where it has baked it into a map.
  const mapped = materials.some(({ hasColorMap }) => hasColorMap);
  if (polypaint.length > 0 && polygons.colors.length === 0 && !mapped) {
    await context.run(applyPolypaint(polypaint, polygons.colors));
  }
  if (mapped || (materials.length > 0 && polygons.materialNames.size > 1)) {
    await context.run(separateSides(polygons));
  }
  return buildModel(polygons);
};
