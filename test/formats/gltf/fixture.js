import assert from 'node:assert/strict';
import { TaosError } from '../../../src/base/errors.js';
import { loadModel } from '../../../src/formats/load-model.js';

const COMPONENT_TYPES = new Map([
  [Int8Array, 5120],
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Uint32Array, 5125],
  [Float32Array, 5126],
]);
const SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
export const FACING_Z = [0, 0, 1, 0, 0, 1, 0, 0, 1];
export const UVS = [0, 1, 1, 1, 0, 0];

export const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
export const words = (...values) => bytesOf(new Uint32Array(values));
const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

export function glbOf(...chunks) {
  const body = Buffer.concat(chunks);
  return Buffer.concat([Buffer.from('glTF'), words(2, body.length + 12), body]);
}

export const chunk = (type, bytes) =>
  Buffer.concat([words(bytes.length), Buffer.from(type), bytes]);

/** The signature and header of a PNG: enough for whatever does not decode it. */
export function pngHeader(width = 1, height = 1) {
  const header = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR'.padEnd(33, '\0'), 'latin1');
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return header;
}

/** Writes a glTF piece by piece, and checks nothing, so that it can be as wrong as a test needs. */
export class Fixture {
  json = { asset: { version: '2.0' }, scenes: [{ nodes: [] }] };
  #pieces = [];
  #length = 0;

  add(list, item) {
    return (this.json[list] ??= []).push(item) - 1;
  }

  view(array, more) {
    const byteOffset = this.#length;
    this.#pieces.push(padded(bytesOf(array), 0));
    this.#length += this.#pieces.at(-1).length;
    return this.add('bufferViews', {
      buffer: 0,
      byteOffset,
      byteLength: array.byteLength,
      ...more,
    });
  }

  /** A plain list is stored as floats. */
  accessor(values, type, more) {
    const array = Array.isArray(values) ? new Float32Array(values) : values;
    const componentType = COMPONENT_TYPES.get(array.constructor);
    const count = array.length / SIZES[type];
    return this.add('accessors', {
      bufferView: this.view(array),
      componentType,
      count,
      type,
      ...more,
    });
  }

  positions(values = TRIANGLE, more) {
    const min = [Infinity, Infinity, Infinity];
    const max = min.map((value) => -value);
    values.forEach((value, i) => {
      if (value < min[i % 3]) min[i % 3] = value;
      if (value > max[i % 3]) max[i % 3] = value;
    });
    return this.accessor(values, 'VEC3', { min, max, ...more });
  }

  indices(values, Type = Uint16Array) {
    return this.accessor(Type.from(values), 'SCALAR');
  }

  /** Adds a mesh of one primitive on a node of the scene, and returns the primitive. */
  show(attributes = {}, more = {}, node = {}) {
    attributes.POSITION ??= this.positions();
    const primitive = { attributes, ...more };
    const mesh = this.add('meshes', { primitives: [primitive] });
    this.json.scenes[0].nodes.push(this.add('nodes', { mesh, ...node }));
    return primitive;
  }

  /** A texture info for a new texture with an image of its own. */
  texture(image = { bufferView: this.view(pngHeader()) }, more) {
    return { index: this.add('textures', { source: this.add('images', image), ...more }) };
  }

  animate(target, times, values, type, interpolation) {
    const animation = (this.json.animations ??= [{ channels: [], samplers: [] }])[0];
    const input = Array.isArray(times) ? this.accessor(times, 'SCALAR') : times;
    const sampler = { input, output: this.accessor(values, type), interpolation };
    animation.channels.push({ target, sampler: animation.samplers.push(sampler) - 1 });
    return sampler;
  }

  require(name) {
    this.add('extensionsUsed', name);
    this.add('extensionsRequired', name);
    return this;
  }

  get binary() {
    return Buffer.concat(this.#pieces);
  }

  /** The JSON, with its buffer at `uri`. */
  gltf(uri) {
    const { buffers = [], ...rest } = this.json;
    return JSON.stringify({ ...rest, buffers: [{ uri, byteLength: this.#length }, ...buffers] });
  }

  glb() {
    return glbOf(chunk('JSON', padded(Buffer.from(this.gltf()), ' ')), chunk('BIN\0', this.binary));
  }

  load(options) {
    return loadModel(this.glb(), options);
  }

  /** Loads a file that should need no repair. */
  async model(options) {
    const model = await this.load(options);
    assertWarnings(model, ...this.#emptiness);
    return model;
  }

  async mesh(options) {
    return meshOf(await this.model(options));
  }

  /** Loads a file that should raise exactly these warnings. */
  async repaired(...messages) {
    const model = await this.load();
    assertWarnings(model, ...messages, ...this.#emptiness);
    return model;
  }

  /** The warning of a file that holds only materials, cameras or the like. */
  get #emptiness() {
    return this.json.meshes ? [] : [/it has no meshes/];
  }
}

export const meshOf = (model, index = 0) => model.meshes[index].parts[0].mesh;

export function assertWarnings({ warnings }, ...messages) {
  assert.equal(warnings.length, messages.length, JSON.stringify(warnings));
  messages.forEach((message, index) => assert.match(warnings[index].message, message));
}

export function assertClose(actual, expected, tolerance = 1e-6) {
  assert.equal(actual.length, expected.length);
  const at = expected.findIndex((value, i) => !(Math.abs(actual[i] - value) <= tolerance));
  assert.equal(at, -1, `number ${at} is ${actual[at]}, not ${expected[at]}`);
}

export function assertRefused(loading, code, message) {
  return assert.rejects(loading, (error) => {
    assert.ok(error instanceof TaosError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    return true;
  });
}
