// Reading OBJ, STL and PLY from memory, and looking at the result.
import assert from 'node:assert/strict';
import { vec3 } from 'gl-matrix';
import { loadModel } from '../../src/formats/load-model.js';

/** Loads text or bytes as a dropped file called "model", beside `siblings`. */
export function read(content, siblings = {}, options = {}) {
  const files = Object.entries({ model: content, ...siblings });
  return loadModel(
    files.map(([name, body]) => new File([body], name)),
    options,
  );
}

export function refuses(loading, code, message) {
  return assert.rejects(loading, { name: 'TaosError', code, message });
}

export const partsOf = (model) => model.meshes.flatMap(({ parts }) => parts);
export const firstMesh = (model) => partsOf(model)[0].mesh;

/** An attribute's value at each corner, in drawing order. */
export function cornersOf(mesh, name = 'position') {
  const values = mesh.attributes[name];
  const count = mesh.attributes.position.length / 3;
  const size = values.length / count;
  return [...(mesh.indices ?? Array(count).keys())].map((i) => [
    ...values.subarray(i * size, (i + 1) * size),
  ]);
}

/** For each triangle, its normal times its area. */
export function areaVectorsOf(mesh) {
  const corners = cornersOf(mesh);
  return Array.from({ length: corners.length / 3 }, (_, triangle) => {
    const [a, b, c] = corners.slice(triangle * 3);
    return vec3.scale([], vec3.cross([], vec3.sub([], b, a), vec3.sub([], c, a)), 0.5);
  });
}

/** One text as other tools and systems would write it. */
export const RESPELLINGS = {
  'a BOM': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'bare CR': (text) => text.replaceAll('\n', '\r'),
  tabs: (text) => text.replaceAll(' ', '\t \t').replaceAll('\n', '\t\n\t'),
  'blank lines': (text) => `\n${text.replaceAll('\n', '\n\n  \n')}`,
  comments: (text) => `# made by hand\n${text.replaceAll('\n', ' # v 1 2 3\n#f 9 9 9\n')}`,
  'upper-case keywords': (text) => text.replace(/\b[a-z][a-z_]*\b/g, (word) => word.toUpperCase()),
  exponents: (text) => text.replace(/\d+\.\d+/g, (number) => `${number * 1000}E-003`),
  'decimal commas': (text) => text.replace(/(\d)\.(\d)/g, '$1,$2'),
  'no last line break': (text) => text.trimEnd(),
};

export async function assertSameHoweverSpelled(text, siblings = {}) {
  const expected = await read(text, siblings);
  assert.deepEqual(expected.warnings, []);
  for (const [name, respell] of Object.entries(RESPELLINGS)) {
    const others = Object.entries(siblings).map(([file, body]) => [file, respell(body)]);
    assert.deepEqual(await read(respell(text), Object.fromEntries(others)), expected, name);
  }
}
