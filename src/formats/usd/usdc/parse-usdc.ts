// USD's binary format, the crate: tables of tokens, fields, paths and specs, with values between them.
import type { Reading } from '../../reading.js';
import {
  asTexts,
  createSpec,
  fieldOf,
  type Deferred,
  type Fields,
  type PrimSpec,
} from '../layer.js';
import { childPath } from '../paths.js';
import { Cursor } from './cursor.js';
import { SECTION_NAME_BYTES } from './format.js';
import { ValueReader, type Tables } from './values.js';

/** The tables have been compressed since this version, of 2017. */
const OLDEST_VERSION = 4;
const HEADER_BYTES = 16;
/** About what a path and its spec take in memory. */
const SPEC_BYTES = 128;

const decoder = new TextDecoder();

/** Moves the cursor to a section, and reads how many entries it has. */
type Sections = (name: string) => number;

function readSections(cursor: Cursor): Sections {
  cursor.at = cursor.uint64();
  const starts = new Map(
    cursor.list(() => {
      const [name] = decoder.decode(cursor.bytes(SECTION_NAME_BYTES)).split('\0');
      const start = cursor.uint64();
      cursor.skip(8);
      return [name, start];
    }),
  );
  return (name) => {
    if (!starts.has(name)) throw cursor.corrupt(`it has no ${name} section`);
    cursor.at = starts.get(name)!;
    return cursor.uint64();
  };
}

function readTokens(cursor: Cursor, open: Sections): string[] {
  open('TOKENS');
  return decoder.decode(cursor.unpacked(cursor.uint64())).split('\0');
}

/** All the names and text in a file, among which are the paths of its assets. */
export function tokensOf(bytes: Uint8Array, reading: Reading): string[] {
  const cursor = new Cursor(bytes, reading, '');
  cursor.skip(HEADER_BYTES);
  return readTokens(cursor, readSections(cursor));
}

/** Gives the fields of the set that starts at an index. Specs that are alike share one. */
function readFieldSets(cursor: Cursor, open: Sections, tables: Tables): (start: number) => Fields {
  const count = open('FIELDS');
  const names = cursor.integers(count);
  const packed = cursor.unpacked(count * 8);
  if (packed.length < count * 8) throw cursor.corrupt('its fields are cut off');
  const words = new Uint32Array(packed.slice().buffer, 0, count * 2);
  const sets = cursor.integers(open('FIELDSETS'));
  const values = new ValueReader(cursor, tables);
  const deferred = new Array<Deferred>(count);
  const known = new Array<Fields | undefined>(sets.length);
  const read = (start: number): Fields => {
    const fields: Fields = new Map();
    for (let at = start, field; (field = cursor.entry(sets, at)) !== -1; at++) {
      cursor.reading.reserve(8);
      const name = cursor.entry(tables.tokens, cursor.entry(names, field));
      deferred[field] ??= values.deferred(words[field * 2], words[field * 2 + 1]);
      fields.set(name, deferred[field]);
    }
    return fields;
  };
  return (start) => (known[start] ??= read(start));
}

interface PathEntry {
  index: number;
  parent?: PathEntry;
  name: string;
  isProperty: boolean;
  spec?: PrimSpec;
}

/** The tree is stored depth first, each entry with a jump to its sibling. Parents come first here too. */
function readPaths(cursor: Cursor, open: Sections, tables: Tables): PathEntry[] {
  const pathCount = open('PATHS');
  const count = cursor.uint64();
  const [indices, names, jumps] = [0, 1, 2].map(() => cursor.integers(count));
  cursor.reading.reserve(count * SPEC_BYTES + pathCount * 8);
  // They come in no order, and an array that is filled so would turn into a hash table.
  const paths = (tables.paths = new Array<string>(pathCount));
  const entries: PathEntry[] = [];
  const parents = new Array<PathEntry | undefined>(count + 1);
  for (let at = 0; at < count; at++) {
    const index = indices[at];
    const jump = jumps[at];
    const parent = parents[at];
    if ((at > 0 && !parent) || index < 0 || index >= pathCount || at + jump > count) {
      throw cursor.corrupt('its paths are corrupt');
    }
    const isProperty = names[at] < 0;
    const name = parent ? cursor.entry(tables.tokens, Math.abs(names[at])) : '';
    const above = parent && paths[parent.index];
    if (!above) paths[index] = '/';
    else if (isProperty) paths[index] = `${above}.${name}`;
    else paths[index] = name[0] === '{' ? above : childPath(above, name);
    const entry = { index, parent, name, isProperty };
    entries.push(entry);
    if (jump > 0 || jump === -1) parents[at + 1] = entry;
    if (jump >= 0) parents[at + Math.max(jump, 1)] = parent;
  }
  return entries;
}

/** Paths are sorted, so a field holds the order in which the children were written. */
function orderChildren(spec: PrimSpec): void {
  const { children, fields } = spec;
  if (children.size < 2) return;
  spec.children = new Map();
  for (const name of asTexts(fieldOf(fields, 'primChildren'))) {
    if (children.has(name)) spec.children.set(name, children.get(name)!);
  }
}

export function parseUsdc(bytes: Uint8Array, reading: Reading, label: string): PrimSpec {
  const cursor = new Cursor(bytes, reading, label);
  const [major, version] = cursor.bytes(HEADER_BYTES).subarray(8);
  if (major > 0 || version < OLDEST_VERSION) {
    const cause = `it is a usdc file of version ${major}.${version}. Save it again, or as usda`;
    throw reading.error('unsupported-version', cause, label);
  }
  const open = readSections(cursor);
  const tokens = readTokens(cursor, open);
  const strings = cursor.list(() => cursor.entry(tokens), open('STRINGS'));
  const tables: Tables = { version, tokens, strings, paths: [] };
  const fieldsAt = readFieldSets(cursor, open, tables);
  const entries = readPaths(cursor, open, tables);
  const count = open('SPECS');
  const [specPaths, specSets] = [cursor.integers(count), cursor.integers(count)];
  const setOfPath = new Int32Array(tables.paths.length).fill(-1);
  for (let spec = 0; spec < count; spec++) setOfPath[specPaths[spec]] = specSets[spec];

  for (const entry of entries) {
    const { index, parent, name, isProperty } = entry;
    const set = setOfPath[index];
    const owner = parent?.spec;
    if (set < 0 || (parent && !owner)) continue;
    if (isProperty) {
      owner?.properties.set(name, fieldsAt(set));
      continue;
    }
    const spec = (entry.spec = createSpec(fieldsAt(set)));
    if (owner && name[0] === '{') (owner.variants ??= new Map()).set(name.slice(1, -1), spec);
    else owner?.children.set(name, spec);
  }
  for (const { spec } of entries) if (spec) orderChildren(spec);
  return entries[0]?.spec ?? createSpec();
}
