// Reads one model part: the core specification, with the production and beam lattice extensions.
import type { TaosError } from '../../base/errors.js';
import { GrowingArray } from '../growing-array.js';
import type { Reading } from '../reading.js';
import type { ZipArchive, ZipEntry } from '../zip/archive.js';
import { LatticeReader } from './lattice-reader.js';
import { PropertyReader } from './property-reader.js';
import { NONE, type ModelObject, type ModelPart, type Reference } from './resources.js';
import { visitTags, type Tag, type TagVisitor } from './xml.js';

const METERS_PER_UNIT = new Map([
  ['micron', 1e-6],
  ['millimeter', 0.001],
  ['centimeter', 0.01],
  ['inch', 0.0254],
  ['foot', 0.3048],
  ['meter', 1],
]);

/** What changes a shape's look and is not drawn, by its element. */
const LEFT_OUT = new Map([
  ['booleanshape', 'boolean operations are not worked out, so shapes are shown uncut'],
  ['displacementmesh', 'displacement is left out'],
  ['levelset', 'implicit shapes are left out'],
  ['pbmetallictexturedisplayproperties', 'maps of metalness and roughness are left out'],
  ['pbspeculartexturedisplayproperties', 'maps of specular colour and glossiness are left out'],
]);

/** The largest finite float. */
const MAX_COORDINATE = 3.4e38;

class PartReader implements TagVisitor {
  readonly part: ModelPart;
  #object?: ModelObject;
  #lattice?: LatticeReader;
  #unites = false;
  #paint: (string | undefined)[] = [];
  readonly #positions;
  readonly #indices;
  readonly #properties;
  readonly #propertyReader;

  constructor(
    path: string,
    private readonly reading: Reading,
  ) {
    const [objects, groups, textures, displays] = [new Map(), new Map(), new Map(), new Map()];
    this.part = { path, objects, groups, textures, displays, items: [] };
    this.#positions = new GrowingArray(Float32Array, reading);
    this.#indices = new GrowingArray(Int32Array, reading);
    this.#properties = new GrowingArray(Int32Array, reading);
    this.#propertyReader = new PropertyReader(this.part);
  }

  open(tag: Tag): void {
    const { name } = tag;
    const object = this.#object;
    // A slice stack has vertices too, outside any object.
    if (object && name === 'triangle') return this.#triangle(tag);
    if (object && name === 'vertex') return this.#vertex(tag);
    const leftOut = LEFT_OUT.get(name);
    if (leftOut) this.reading.warn('left-out', leftOut, this.part.path);
    if (object) this.#openInObject(tag, object);
    else if (name === 'object') this.#beginObject(tag);
    else if (name === 'item') this.part.items.push(this.#reference(tag));
    else if (name === 'model') this.#readUnit(tag);
    else this.#propertyReader.open(tag);
  }

  close(name: string): void {
    if (name !== 'object' || !this.#object) return;
    const positions = this.#positions.take();
    const indices = this.#indices.take();
    const properties = this.#properties.take();
    if (positions.length > 0) {
      this.#object.mesh = { positions, indices, properties, paint: this.#paint };
    }
    this.#paint = [];
    this.#object = this.#lattice = undefined;
  }

  #readUnit(tag: Tag): void {
    const unit = tag.text('unit')?.trim().toLowerCase();
    this.part.metersPerUnit = METERS_PER_UNIT.get(unit ?? '');
    if (unit && !this.part.metersPerUnit) {
      const cause = `its unit, "${unit.slice(0, 40)}", is not one of 3MF's, and is taken for mm`;
      this.reading.warn('repaired', cause, this.part.path);
    }
  }

  #beginObject(tag: Tag): void {
    this.#object = {
      name: tag.text('name') ?? '',
      pid: tag.number('pid', NONE),
      pindex: tag.number('pindex', 0),
      beams: [],
      components: [],
    };
    this.part.objects.set(tag.number('id'), this.#object);
    this.reading.check('maxNodes', this.part.objects.size, this.part.path);
  }

  #openInObject(tag: Tag, object: ModelObject): void {
    const { name } = tag;
    if (name === 'booleanshape') this.#unites = (tag.text('operation') ?? 'union') === 'union';
    if (name === 'component' || name === 'booleanshape' || (name === 'boolean' && this.#unites)) {
      this.reading.check('maxNodes', object.components.push(this.#reference(tag)));
    } else if (name === 'beamlattice') {
      const vertexOf = (attribute: string): number => this.#vertexIndex(tag, attribute);
      this.#lattice = new LatticeReader(tag, object, vertexOf, this.reading);
    } else this.#lattice?.open(tag);
  }

  #reference(tag: Tag): Reference {
    const reference = { id: tag.number('objectid'), path: tag.text('path') };
    const rows = tag.words('transform').map((word) => Number(word.replace(',', '.')));
    if (rows.length === 0) return reference;
    if (rows.length !== 12 || !rows.every((value) => Math.abs(value) < MAX_COORDINATE)) {
      throw this.#error(`the transform of object ${reference.id} is not twelve numbers`);
    }
    // 3MF multiplies row vectors, so its rows are our columns.
    const matrix = [0, 3, 6, 9].flatMap((at) => [...rows.slice(at, at + 3), at === 9 ? 1 : 0]);
    return { ...reference, matrix };
  }

  #vertex(tag: Tag): void {
    const x = tag.number('x');
    const y = tag.number('y');
    const z = tag.number('z');
    if (!(Math.abs(x) + Math.abs(y) + Math.abs(z) < MAX_COORDINATE)) {
      throw this.#error(`vertex ${this.#positions.length / 3} is not three numbers`);
    }
    this.#positions.push(x);
    this.#positions.push(y);
    this.#positions.push(z);
  }

  #vertexIndex(tag: Tag, attribute: string): number {
    const index = tag.number(attribute);
    if (index >= 0 && index * 3 < this.#positions.length && Number.isInteger(index)) return index;
    const count = this.#positions.length / 3;
    throw this.#error(`a ${tag.name} names vertex ${index}, but its mesh has ${count}`);
  }

  #triangle(tag: Tag): void {
    const triangle = this.#indices.length / 3;
    this.#indices.push(this.#vertexIndex(tag, 'v1'));
    this.#indices.push(this.#vertexIndex(tag, 'v2'));
    this.#indices.push(this.#vertexIndex(tag, 'v3'));
    if (tag.attributeCount === 3) return;

    // The first name is that of Bambu Studio and OrcaSlicer, the second PrusaSlicer's.
    const paint = tag.text('paint_color') ?? tag.text('mmu_segmentation');
    if (paint) {
      while (this.#paint.length < triangle) this.#paint.push(undefined);
      this.#paint.push(paint);
    }
    const object = this.#object!;
    const pid = tag.number('pid', object.pid);
    const first = tag.number('p1', NONE);
    if (pid === NONE || (first === NONE && pid === object.pid)) return;
    const properties = this.#properties;
    while (properties.length < triangle * 4) properties.push(NONE);
    const p1 = Math.max(first, 0);
    properties.push(pid);
    properties.push(p1);
    properties.push(tag.number('p2', p1));
    properties.push(tag.number('p3', p1));
  }

  #error(cause: string): TaosError {
    return this.reading.error('invalid-model', cause, this.part.path);
  }
}

export async function readPart(
  archive: ZipArchive,
  entry: ZipEntry,
  reading: Reading,
): Promise<ModelPart> {
  const reader = new PartReader(entry.path, reading);
  if (await visitTags(archive.pieces(entry), reader)) return reader.part;
  throw reading.error('invalid-model', 'it is not whole XML in UTF-8', entry.path);
}
