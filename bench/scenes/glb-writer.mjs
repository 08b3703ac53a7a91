const COMPONENT_TYPES = {
  Uint8Array: 5121,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};
const WIDTHS = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 };

const padding = (length, fill) => Buffer.alloc(-length & 3, fill);
const words = (...values) => Buffer.from(new Uint32Array(values).buffer);

function extremesOf(array, width) {
  const min = Array(width).fill(Infinity);
  const max = Array(width).fill(-Infinity);
  for (let i = 0; i < array.length; i++) {
    min[i % width] = Math.min(min[i % width], array[i]);
    max[i % width] = Math.max(max[i % width], array[i]);
  }
  return { min, max };
}

/** `chunks` make up the binary part, already padded. */
export function glbOf(document, chunks) {
  const text = Buffer.from(JSON.stringify(document));
  const json = Buffer.concat([text, padding(text.length, ' ')]);
  const byteLength = chunks.reduce((sum, chunk) => sum + chunk.byteLength, 0);
  return Buffer.concat([
    Buffer.from('glTF'),
    words(2, 28 + json.length + byteLength, json.length),
    Buffer.from('JSON'),
    json,
    words(byteLength),
    Buffer.from('BIN\0'),
    ...chunks,
  ]);
}

/** Writes a GLB directly: a general glTF library takes many seconds over 60,000 accessors. */
export class GlbWriter {
  json = { asset: { version: '2.0' }, scene: 0, scenes: [{ nodes: [] }] };
  #chunks = [];
  #byteLength = 0;

  /** Appends to one of the document's lists and returns the index. */
  add(list, item) {
    return (this.json[list] ??= []).push(item) - 1;
  }

  addRoot(node) {
    this.json.scenes[0].nodes.push(this.add('nodes', node));
  }

  addAccessor(array, type, { withExtremes } = {}) {
    const { byteLength } = array;
    const bufferView = this.add('bufferViews', {
      buffer: 0,
      byteOffset: this.#byteLength,
      byteLength,
    });
    this.#chunks.push(new Uint8Array(array.buffer), padding(byteLength, 0));
    this.#byteLength += byteLength + (-byteLength & 3);
    return this.add('accessors', {
      bufferView,
      type,
      componentType: COMPONENT_TYPES[array.constructor.name],
      count: array.length / WIDTHS[type],
      ...(withExtremes && extremesOf(array, WIDTHS[type])),
    });
  }

  addMesh({ positions, normals, indices }, material, moreAttributes) {
    const attributes = {
      POSITION: this.addAccessor(positions, 'VEC3', { withExtremes: true }),
      NORMAL: this.addAccessor(normals, 'VEC3'),
      ...moreAttributes,
    };
    const primitive = { attributes, indices: this.addAccessor(indices, 'SCALAR'), material };
    return this.add('meshes', { primitives: [primitive] });
  }

  addMaterial(color, roughnessFactor, metallicFactor = 0) {
    const pbrMetallicRoughness = {
      baseColorFactor: [...color, 1],
      roughnessFactor,
      metallicFactor,
    };
    return this.add('materials', { pbrMetallicRoughness });
  }

  toBuffer() {
    return glbOf({ ...this.json, buffers: [{ byteLength: this.#byteLength }] }, this.#chunks);
  }
}
