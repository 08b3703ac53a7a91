// Writes usdc, version 0.8, as OpenUSD's crateFile.cpp reads it. Unlike usda, it takes vertex arrays
// as they are, at a third of the size.
import type { Sliced } from '../../../base/sliced.js';
import { joinBytes } from '../../export/byte-list.js';
import { codedSize } from '../usdc/compression.js';
import { IS_EXPLICIT, LIST_EDITS, SECTION_NAME_BYTES } from '../usdc/format.js';
import { CrateValues, longs, type Rep } from './crate-values.js';
import { Prim, type Property } from './prim.js';

const HEADER_BYTES = 88;
const VERSION = [0, 8, 0];
const CONTENTS_OFFSET = 16;
const SPEC = { attribute: 1, prim: 6, pseudoRoot: 7, relationship: 8 };
const DEF = 0;
const UNIFORM = 1;
const END_OF_SET = -1;
/** Where the path tree goes on after an entry. A positive jump leads to a sibling, past children. */
const JUMP = { leaf: -2, childOnly: -1, siblingOnly: 0 };

type Fields = Record<string, Rep | undefined | false>;

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

/** The tables must be LZ4 blocks. They are small, so each is one run of literals, after its size. */
function compressed({ buffer, byteLength }: ArrayBufferView): ArrayBufferView[] {
  const head = [0, Math.min(byteLength, 15) << 4];
  for (let rest = byteLength - 15; rest >= 0; rest -= 255) head.push(Math.min(rest, 255));
  return [
    longs(head.length + byteLength),
    Uint8Array.from(head),
    new Uint8Array(buffer, 0, byteLength),
  ];
}

/** The commonest difference, two bits for the width of each difference, and then those. */
function compressedIntegers(values: number[]): ArrayBufferView[] {
  const view = new DataView(new ArrayBuffer(codedSize(values.length, 4)));
  view.setInt32(0, 1, true);
  let end = 4 + Math.ceil(values.length / 4);
  values.forEach((value, at) => {
    const difference = value - (at && values[at - 1]);
    const size = Math.abs(difference);
    const code = difference === 1 ? 0 : size < 2 ** 7 ? 1 : size < 2 ** 15 ? 2 : 3;
    const codes = 4 + (at >> 2);
    view.setUint8(codes, view.getUint8(codes) | (code << (2 * (at & 3))));
    view.setInt32(end, difference, true);
    end += [0, 1, 2, 4][code];
  });
  return compressed(new Uint8Array(view.buffer, 0, end));
}

class CrateWriter {
  readonly values = new CrateValues();
  /** Prims and properties in the order of the path tree. Each has a path and a spec of that index. */
  readonly #items = new Map<Prim | Property, number>();
  readonly #elements: number[] = [];
  readonly #jumps: number[] = [];
  readonly #specTypes: number[] = [];
  readonly #specSets: number[] = [];
  readonly #fields = new Map<string, number>();
  readonly #fieldNames: number[] = [];
  readonly #fieldReps: number[] = [];
  readonly #sets = new Map<string, number>();
  readonly #setList: number[] = [];

  listPaths(item: Prim | Property, hasSibling: boolean): void {
    const index = this.#items.size;
    this.#items.set(item, index);
    const token = this.values.token(item.name);
    this.#elements.push(item instanceof Prim ? token : -token);
    this.#jumps.push(hasSibling ? JUMP.siblingOnly : JUMP.leaf);
    const below = item instanceof Prim ? [...item.properties, ...item.children] : [];
    below.forEach((each, at) => this.listPaths(each, at < below.length - 1));
    if (below.length > 0)
      this.#jumps[index] = hasSibling ? this.#items.size - index : JUMP.childOnly;
  }

  *addSpecs(metadata: Property[]): Sliced {
    const { values } = this;
    for (const [item, index] of this.#items) {
      if (!(item instanceof Prim)) this.#addProperty(item);
      else if (index > 0) this.#addPrim(item);
      else {
        const fields = metadata.map(({ name, type, value }) => [name, values.value(type!, value!)]);
        const primChildren = this.#namesOf(item.children);
        this.#addSpec(SPEC.pseudoRoot, { ...Object.fromEntries(fields), primChildren });
      }
      if (item instanceof Prim) yield;
    }
  }

  sections(): Record<string, ArrayBufferView[]> {
    const { tokens, strings } = this.values;
    const text = encode(`${[...tokens.keys()].join('\0')}\0`);
    const count = this.#items.size;
    const indices = [...this.#items.values()];
    return {
      TOKENS: [longs(tokens.size, text.length), ...compressed(text)],
      STRINGS: [longs(strings.length), Uint32Array.from(strings)],
      FIELDS: [
        longs(this.#fieldNames.length),
        ...compressedIntegers(this.#fieldNames),
        ...compressed(Uint32Array.from(this.#fieldReps)),
      ],
      FIELDSETS: [longs(this.#setList.length), ...compressedIntegers(this.#setList)],
      PATHS: [
        longs(count, count),
        ...[indices, this.#elements, this.#jumps].flatMap(compressedIntegers),
      ],
      SPECS: [
        longs(count),
        ...[indices, this.#specSets, this.#specTypes].flatMap(compressedIntegers),
      ],
    };
  }

  #namesOf(items: (Prim | Property)[]): Rep | false {
    return items.length > 0 && this.values.tokenVector(items.map(({ name }) => name));
  }

  #addPrim({ type, children, properties, apiSchemas }: Prim): void {
    const { values } = this;
    const schemas = apiSchemas.map((name) => values.token(name));
    this.#addSpec(SPEC.prim, {
      specifier: values.inlined('specifier', DEF),
      typeName: values.value('token', type),
      apiSchemas: schemas.length > 0 && values.listOp('tokenListOp', LIST_EDITS.prepend, schemas),
      primChildren: this.#namesOf(children),
      properties: this.#namesOf(properties),
    });
  }

  #addProperty({
    type,
    value,
    uniform,
    interpolation,
    elementSize,
    samples,
    targets,
  }: Property): void {
    const { values } = this;
    const paths = targets?.map((target) => this.#items.get(target)!);
    const pathList = paths && values.listOp('pathListOp', IS_EXPLICIT | LIST_EDITS.explicit, paths);
    const variability = uniform && values.inlined('variability', UNIFORM);
    if (!type) return this.#addSpec(SPEC.relationship, { variability, targetPaths: pathList });
    this.#addSpec(SPEC.attribute, {
      typeName: values.value('token', type),
      variability,
      default: value !== undefined && values.value(type, value),
      interpolation: interpolation && values.value('token', interpolation),
      elementSize: elementSize !== undefined && values.value('int', elementSize),
      timeSamples: samples && values.timeSamples(type, samples),
      connectionPaths: pathList,
    });
  }

  #addSpec(type: number, fields: Fields): void {
    const set: number[] = [];
    for (const name in fields) {
      const rep = fields[name];
      if (!rep) continue;
      const key = `${name} ${rep[0]} ${rep[1]}`;
      if (!this.#fields.has(key)) {
        this.#fields.set(key, this.#fieldNames.push(this.values.token(name)) - 1);
        this.#fieldReps.push(...rep);
      }
      set.push(this.#fields.get(key)!);
    }
    const key = set.join();
    if (!this.#sets.has(key)) {
      this.#sets.set(key, this.#setList.length);
      this.#setList.push(...set, END_OF_SET);
    }
    this.#specTypes.push(type);
    this.#specSets.push(this.#sets.get(key)!);
  }
}

/** `layer` holds the root prims, and its properties are the layer's metadata. */
export function* writeCrate(layer: Prim): Sliced<Uint8Array> {
  const writer = new CrateWriter();
  const { file } = writer.values;
  const header = new Uint8Array(HEADER_BYTES);
  header.set([...encode('PXR-USDC'), ...VERSION]);
  file.add(header);
  const metadata = layer.properties.splice(0);
  writer.listPaths(layer, false);
  yield* writer.addSpecs(metadata);

  const contents = Object.entries(writer.sections()).map(([name, pieces]) => {
    const start = file.length;
    for (const piece of pieces) file.add(piece);
    return [encode(name.padEnd(SECTION_NAME_BYTES, '\0')), longs(start, file.length - start)];
  });
  const offset = file.add(longs(contents.length));
  for (const piece of contents.flat()) file.add(piece);
  new DataView(header.buffer).setBigUint64(CONTENTS_OFFSET, BigInt(offset), true);
  return joinBytes(file.pieces);
}
