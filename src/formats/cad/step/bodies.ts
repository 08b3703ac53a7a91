// Cuts a STEP file into one small file for each body. Given a whole assembly, occt-import-js
// flattens its tree, copies each part for each use, loses the colours of faces, and is silent until
// it ends. Given bodies, it does none of that, and several workers can share them.
import { entryOf } from '../../../base/maps.js';
import type { Vec4 } from '../../../base/vectors.js';
import type { Reading } from '../../reading.js';
import type { Body } from '../structure.js';
import type { Entity, ExchangeFile } from './exchange-file.js';
import { Styles } from './styles.js';

const SOLID = /^(MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS|FACETED_BREP)/;
const SURFACE =
  /^(\w+_SURFACE_MODEL|GEOMETRIC_SET|ADVANCED_FACE|FACE_SURFACE|\w*(OPEN|CLOSED)_SHELL)$/;
const HEADER = `ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));
ENDSEC;
DATA;`;

const listOf = (entities: Entity[]): string => entities.map(({ id }) => `#${id}`).join();

/** The instances that make `items` the shape of a product, numbered from `first`. */
function productOf(items: Entity[], styled: Entity[], context: string, first: number): string[] {
  const own = (index: number): string => `#${first + index}`;
  return [
    `APPLICATION_CONTEXT('')`,
    `PRODUCT_CONTEXT('',${own(0)},'')`,
    `PRODUCT('','','',(${own(1)}))`,
    `PRODUCT_DEFINITION_FORMATION('','',${own(2)})`,
    `PRODUCT_DEFINITION_CONTEXT('',${own(0)},'design')`,
    `PRODUCT_DEFINITION('','',${own(3)},${own(4)})`,
    `PRODUCT_DEFINITION_SHAPE('','',${own(5)})`,
    `SHAPE_REPRESENTATION('',(${listOf(items)}),${context})`,
    `SHAPE_DEFINITION_REPRESENTATION(${own(6)},${own(7)})`,
    `MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(${listOf(styled)}),${context})`,
  ].map((record, index) => `${own(index)}=${record};`);
}

/** A geometric set is more often curves and points than surfaces. */
function isSurface(item: Entity): boolean {
  if (!item.is(SURFACE)) return false;
  return !item.is(/^GEOMETRIC_SET/) || item.links().some((member) => member.is(/SURFACE$/));
}

export class Bodies {
  readonly list: Body[] = [];
  readonly #styles: Styles;
  readonly #byRepresentation = new Map<Entity, number[]>();
  readonly #bySolid = new Map<Entity, number>();

  constructor(
    private readonly file: ExchangeFile,
    private readonly reading: Reading,
  ) {
    this.#styles = new Styles(file);
  }

  /** The indices of the bodies among a representation's items. */
  of(representation: Entity): number[] {
    return entryOf(this.#byRepresentation, representation, () => {
      const indices: number[] = [];
      const surfacesByColor = new Map<string, Entity[]>();
      for (const item of new Set(representation.links(1))) {
        if (item.is(SOLID)) {
          if (!this.#bySolid.has(item)) this.#bySolid.set(item, this.#add([item], representation));
          indices.push(this.#bySolid.get(item)!);
        } else if (isSurface(item)) {
          entryOf(surfacesByColor, `${this.#colorOf(item, representation)}`, () => []).push(item);
        }
      }
      for (const items of surfacesByColor.values()) indices.push(this.#add(items, representation));
      return indices;
    });
  }

  /** That of all its faces if they agree, or else of its shell, itself or its representation. */
  #colorOf(item: Entity, representation: Entity): Vec4 | undefined {
    const styles = this.#styles;
    const shell = item.link();
    const own = styles.colorOf(shell) ?? styles.colorOf(item) ?? styles.colorOf(representation);
    const [first, ...others] = this.#facesOf(item).map((face) => styles.colorOf(face));
    return first && others.every((color) => `${color}` === `${first}`) ? first : own;
  }

  #facesOf(item: Entity): Entity[] {
    let reached = [item];
    // A void's shell is wrapped in an oriented one.
    for (let depth = 0; depth < 3; depth++) {
      const next = reached.flatMap((each) => (each.is(/FACE$/) ? [each] : each.links()));
      reached = [...new Set(next)];
    }
    return reached.filter((each) => each.is(/FACE$/));
  }

  #add(items: Entity[], representation: Entity): number {
    const color = this.#colorOf(items[0], representation);
    // The library takes long to look up a face's colour, so it is given only those that differ.
    const styled = items
      .flatMap((item) => this.#facesOf(item))
      .filter((face) => `${this.#styles.colorOf(face) ?? color}` !== `${color}`)
      .flatMap((face) => this.#styles.of(face));
    const context = representation.links(2);
    const statements = this.file.collect([...items, ...styled, ...context]);
    const product = productOf(items, styled, listOf(context) || '$', this.file.freeId);
    const lines = [HEADER, ...statements, ...product, 'ENDSEC;', 'END-ISO-10303-21;'];
    const shape = new TextEncoder().encode(lines.join('\n'));
    this.reading.reserve(shape.length);
    const name = items.length === 1 ? items[0].text().replace(/^NONE$/, '') : '';
    return this.list.push({ name, color, shape }) - 1;
  }
}
