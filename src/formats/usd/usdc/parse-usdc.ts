// USD's binary format, the crate: tables of tokens, fields, paths and specs, with values between them.
import { entryOf } from '../../../base/maps.js';
import type { Reading } from '../../reading.js';
import { asTexts, createSpec, fieldOf, type Fields, type PrimSpec } from '../layer.js';
import { childPath } from '../paths.js';
import { Cursor } from './cursor.js';
import { SECTION_NAME_BYTES } from './format.js';
import { ValueReader, type Tables } from './values.js';

/** The tables have been compressed since this version, of 2017. */
const OLDEST_VERSION = 4;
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

/** Gives the fields of the set that starts at an index. Specs that are alike share one. */
function readFieldSets(cursor: Cursor, open: Sections, tables: Tables): (start: number) => Fields {
  const count = open('FIELDS');
  const names = cursor.integers(count);
  const packed = cursor.unpacked(count * 8);
  if (packed.length < count * 8) throw cursor.corrupt('its fields are cut off');
  const words = new Uint32Array(packed.buffer, 0, count * 2);
  const sets = cursor.integers(open('FIELDSETS'));
  const values = new ValueReader(cursor, tables);
  const known = new Map<number, Fields>();
  return (start) =>
    entryOf(known, start, () => {
      const fields: Fields = new Map();
      for (let at = start, field; (field = cursor.entry(sets, at)) !== -1; at++) {
        cursor.reading.reserve(8);
        const name = cursor.entry(tables.tokens, cursor.entry(names, field));
        fields.set(name, values.deferred(words[field * 2], words[field * 2 + 1]));
      }
      return fields;
    });
}

interface PathEntry {
  index: number;
  parent?: PathEntry;
  name: string;
  isProperty: boolean;
  spec?: PrimSpec;
}

/** The tree is stored depth first, each entry with a jump to its sibling. Parents come first here too. */
function readPaths(cursor: Cursor, open: Sections, { tokens, paths }: Tables): PathEntry[] {
  const pathCount = open('PATHS');
  const count = cursor.uint64();
  const [indices, names, jumps] = [0, 1, 2].map(() => cursor.integers(count));
  cursor.reading.reserve(count * SPEC_BYTES);
  const entries: PathEntry[] = [];
  const parents = new Array<PathEntry | undefined>(count + 1);
  for (let at = 0; at < count; at++) {
    const [index, jump, parent] = [indices[at], jumps[at], parents[at]];
    if ((at > 0 && !parent) || index < 0 || index >= pathCount || at + jump > count) {
      throw cursor.corrupt('its paths are corrupt');
    }
    const isProperty = names[at] < 0;
    const name = parent ? cursor.entry(tokens, Math.abs(names[at])) : '';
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
  const [major, version] = cursor.bytes(16).subarray(8);
  if (major > 0 || version < OLDEST_VERSION) {
    const cause = `it is a usdc file of version ${major}.${version}. Save it again, or as usda`;
    throw reading.error('unsupported-version', cause, label);
  }
  const open = readSections(cursor);
  open('TOKENS');
  const tokens = decoder.decode(cursor.unpacked(cursor.uint64())).split('\0');
  const strings = cursor.list(() => cursor.entry(tokens), open('STRINGS'));
  const tables: Tables = { version, tokens, strings, paths: [] };
  const fieldsAt = readFieldSets(cursor, open, tables);
  const entries = readPaths(cursor, open, tables);
  const count = open('SPECS');
  const [specPaths, specSets] = [cursor.integers(count), cursor.integers(count)];
  const setOfPath = new Map<number, number>();
  for (let spec = 0; spec < count; spec++) setOfPath.set(specPaths[spec], specSets[spec]);

  for (const entry of entries) {
    const { index, parent, name, isProperty } = entry;
    const set = setOfPath.get(index);
    const owner = parent?.spec;
    if (set === undefined || (parent && !owner)) continue;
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
