import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { listTextureInfoByMaterial } from '@gltf-transform/functions';
import { quat } from 'gl-matrix';

/** '#rrggbb' as linear RGB. */
export function linear(hex) {
  return [1, 3, 5].map((start) => {
    const value = parseInt(hex.slice(start, start + 2), 16) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  });
}

/** Turns about X, then Y, then Z, in degrees. */
export const euler = ([x, y, z]) => quat.fromEuler([], x, y, z);

/** A glTF document with short ways to fill it from Taos's meshes. */
export class ModelFile {
  document = new Document();
  #buffer = this.document.createBuffer();

  constructor(name) {
    this.scene = this.document.createScene(name);
    const root = this.document.getRoot().setDefaultScene(this.scene);
    root.getAsset().copyright = 'The Taos project, under the MIT licence';
  }

  extension(type) {
    return this.document.createExtension(type);
  }

  accessor(type, array) {
    return this.document.createAccessor().setType(type).setArray(array).setBuffer(this.#buffer);
  }

  texture(name, { bytes, mimeType }) {
    return this.document.createTexture(name).setImage(bytes).setMimeType(mimeType);
  }

  material(name, color, roughness, metallic = 0) {
    return this.document
      .createMaterial(name)
      .setBaseColorFactor([...linear(color), 1])
      .setRoughnessFactor(roughness)
      .setMetallicFactor(metallic);
  }

  /** Holds only the attributes that the material reads. */
  primitive({ attributes, indices }, material) {
    const primitive = this.document
      .createPrimitive()
      .setMaterial(material)
      .setIndices(this.accessor('SCALAR', indices));
    const add = (semantic, type, array) =>
      primitive.setAttribute(semantic, this.accessor(type, array));
    add('POSITION', 'VEC3', attributes.position);
    add('NORMAL', 'VEC3', attributes.normal);
    if (material.getNormalTexture()) add('TANGENT', 'VEC4', attributes.tangent);
    if (listTextureInfoByMaterial(material).length > 0) {
      add('TEXCOORD_0', 'VEC2', attributes.uv0);
    }
    return primitive;
  }

  mesh(name, ...primitives) {
    const mesh = this.document.createMesh(name);
    for (const primitive of primitives) mesh.addPrimitive(primitive);
    return mesh;
  }

  /** A mesh of one shape in one material. */
  part(name, shape, material) {
    return this.mesh(name, this.primitive(shape, material));
  }

  node(parent, name, { mesh = null, at = [0, 0, 0], turn = [0, 0, 0] } = {}) {
    const node = this.document
      .createNode(name)
      .setMesh(mesh)
      .setTranslation(at)
      .setRotation(euler(turn));
    parent.addChild(node);
    return node;
  }

  /** Samples a looping clip. Each track is [node, path, a function of the share of the loop]. */
  clip(name, seconds, steps, tracks) {
    const shares = Array.from({ length: steps + 1 }, (_, step) => step / steps);
    const times = this.accessor(
      'SCALAR',
      Float32Array.from(shares, (share) => share * seconds),
    );
    const animation = this.document.createAnimation(name);
    for (const [node, path, valueAt] of tracks) {
      const type = { rotation: 'VEC4', translation: 'VEC3', weights: 'SCALAR' }[path];
      const values = this.accessor(
        type,
        Float32Array.from(shares.flatMap((share) => valueAt(share))),
      );
      const sampler = this.document.createAnimationSampler().setInput(times).setOutput(values);
      const channel = this.document
        .createAnimationChannel()
        .setSampler(sampler)
        .setTargetNode(node)
        .setTargetPath(path);
      animation.addSampler(sampler).addChannel(channel);
    }
  }

  toGlb() {
    return new NodeIO().registerExtensions(ALL_EXTENSIONS).writeBinary(this.document);
  }
}
