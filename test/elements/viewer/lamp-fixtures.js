import { blocks } from './fixtures.js';

/** Blender's default lamp of 1000 W, and its sun of strength 1, as its glTF exporter writes them. */
export const BLENDER_CANDELA = 54351;
export const BLENDER_LUX = 683;

export const GREEN_PAINT = [0.05, 0.5, 0.05];

/**
 * A green 1 m cube at the origin under `lamps`: each a glTF light, with the `translation` of its
 * node. They shine along -Z. `edit(gltf, animate)` may change the file, where
 * `animate(pointer, times, values)` adds a clip.
 */
export function litCube(lamps, edit = () => {}) {
  const gltf = JSON.parse(blocks());
  gltf.materials[0].pbrMetallicRoughness.baseColorFactor = [...GREEN_PAINT, 1];
  gltf.extensionsUsed = ['KHR_lights_punctual', 'KHR_animation_pointer'];
  gltf.extensions = { KHR_lights_punctual: { lights: [] } };
  for (const { translation = [0, 0, 5.5], ...lamp } of lamps) {
    const light = gltf.extensions.KHR_lights_punctual.lights.push(lamp) - 1;
    const node = { translation, extensions: { KHR_lights_punctual: { light } } };
    gltf.scenes[0].nodes.push(gltf.nodes.push(node) - 1);
  }
  const add = (numbers, count) => {
    const bytes = new Uint8Array(new Float32Array(numbers).buffer);
    const uri = `data:application/octet-stream;base64,${btoa(String.fromCharCode(...bytes))}`;
    const buffer = gltf.buffers.push({ uri, byteLength: bytes.length }) - 1;
    const bufferView = gltf.bufferViews.push({ buffer, byteLength: bytes.length }) - 1;
    const type = numbers.length === count ? 'SCALAR' : 'VEC3';
    return gltf.accessors.push({ bufferView, type, count, componentType: 5126 }) - 1;
  };
  edit(gltf, (pointer, times, values) => {
    const target = { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } };
    (gltf.animations ??= []).push({
      samplers: [{ input: add(times, times.length), output: add(values, times.length) }],
      channels: [{ sampler: 0, target }],
    });
  });
  return JSON.stringify(gltf);
}

export const FIRST_INTENSITY = '/extensions/KHR_lights_punctual/lights/0/intensity';
