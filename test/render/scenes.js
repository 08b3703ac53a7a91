import { expect } from 'chai';
import { boundsOfPositions } from '../../src/geometry/bounds.js';
import { createLight } from '../../src/scene/light.js';
import { createMaterial } from '../../src/scene/material.js';
import { SceneNode } from '../../src/scene/node.js';
import { Scene } from '../../src/scene/scene.js';
import { createTexture } from '../../src/scene/texture.js';
import { byteToLinear, linearToByte } from '../support/picture.js';

/** A square that faces +Z, with UVs that read upright. */
export function quad(half = 1, more = {}) {
  const position = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0].map((v) => v * half));
  return {
    topology: 'triangles',
    attributes: {
      position,
      normal: new Float32Array([0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]),
      uv0: new Float32Array([0, 1, 1, 1, 1, 0, 0, 0]),
      ...more,
    },
    indices: new Uint16Array([0, 1, 2, 0, 2, 3]),
    bounds: boundsOfPositions(position),
  };
}

export function shape(mesh, values = {}, position = [0, 0, 0]) {
  const node = new SceneNode().setPosition(position);
  node.shape = { parts: [{ mesh, material: createMaterial({ metallic: 0, ...values }) }] };
  return node;
}

export const materialOf = (node) => node.shape.parts[0].material;

export const unlit = (baseColor, more) => ({ unlit: true, baseColor, ...more });

/** Shines towards `target`. */
export function light(values, position = [0, 0, 1], target = [0, 0, 0]) {
  const node = new SceneNode().setPosition(position).lookAt(target);
  node.light = createLight(values);
  return node;
}

/** A scene with no environment. */
export function sceneOf(...nodes) {
  const scene = new Scene();
  scene.environment = null;
  for (const node of nodes) scene.add(node);
  return scene;
}

/** `radianceAt(u, v)` gives a number or a colour. */
export function panorama(radianceAt, width = 16) {
  const height = width / 2;
  const data = new Float32Array(width * height * 4);
  for (let i = 0; i < width * height; i++) {
    const radiance = radianceAt(
      ((i % width) + 0.5) / width,
      (Math.floor(i / width) + 0.5) / height,
    );
    data.set(Array.isArray(radiance) ? radiance : [radiance, radiance, radiance], i * 4);
  }
  return { width, height, data };
}

/** Even light of radiance `level` from all sides. It needs no prefiltering. */
export const evenLight = (level) => light({ type: 'ambient', intensity: level * Math.PI });

const NEAREST = {
  wrapU: 'repeat',
  wrapV: 'repeat',
  magFilter: 'nearest',
  minFilter: 'nearest',
  mipmapFilter: 'none',
};

/** A texture of RGBA texels, `width` to a row. */
export function texture(texels, { width = texels.length, ...options } = {}) {
  const pixels = {
    format: 'rgba8unorm',
    width,
    height: texels.length / width,
    levels: [new Uint8Array(texels.flat())],
  };
  const image = { name: 'test image', version: 0, decode: async () => pixels };
  return createTexture(image, { sampler: NEAREST, ...options });
}

export function expectBytes(pixel, expected, tolerance = 2) {
  expected.forEach((byte, i) => {
    expect(pixel[i], `channel ${i} of ${pixel}, expected ${expected}`).to.be.closeTo(
      byte,
      tolerance,
    );
  });
}

/** `expected` is linear: a number for grey, or a colour. */
export function expectLight(pixel, expected, tolerance = 2) {
  const color = Array.isArray(expected) ? expected : [expected, expected, expected];
  expectBytes(pixel, color.map(linearToByte), tolerance);
}

export const lightAt = (picture, u, v, channel = 0) => byteToLinear(picture.at(u, v)[channel]);

/** Appendix B of the glTF specification, times the cosine, with the viewer on the normal. */
export function gltfReflectance({ base, roughness, f0 = 0.04, weight = 1, angle = 0 }) {
  const a2 = roughness ** 4;
  const NoL = Math.cos(angle);
  const NoH = Math.cos(angle / 2);
  const distribution = a2 / (Math.PI * (NoH * NoH * (a2 - 1) + 1) ** 2);
  const visibility = 0.5 / (NoL + Math.sqrt(a2 + (1 - a2) * NoL * NoL));
  const fresnel = weight * (f0 + (1 - f0) * (1 - NoH) ** 5);
  return (((1 - fresnel) * base) / Math.PI + fresnel * distribution * visibility) * NoL;
}
