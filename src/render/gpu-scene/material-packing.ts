import { MATERIAL_PROPERTIES, PROPERTY_NAMES, SLOT_NAMES } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { MaterialStructure } from './material-structure.js';

// A material's record, in rows of four floats:
//   a header      its flags and the number of its maps
//   properties    in the order of the material table, where vectors come first
//   each map      two rows of a UV transform. Their last numbers tell how it is read, and its image
// The rasteriser knows the flags and the maps from its pipeline. The tracer reads them from here,
// in shaders/tracing/material-record.wgsl.

/** Stands in for infinity, which shaders need not honour. */
const HUGE = 1e30;
const WRAPS: GPUAddressMode[] = ['repeat', 'clamp-to-edge', 'mirror-repeat'];

/** Where each property starts in a record, and where the maps do, in floats. */
export const PROPERTY_OFFSETS: number[] = [];
export const MAPS_OFFSET = (() => {
  let end = 4;
  for (const name of PROPERTY_NAMES) {
    PROPERTY_OFFSETS.push(end);
    end += typeof MATERIAL_PROPERTIES[name].initial === 'number' ? 1 : 4;
  }
  return Math.ceil(end / 4) * 4;
})();
export const MAP_LENGTH = 8;

export function recordLengthOf({ slots }: MaterialStructure): number {
  return MAPS_OFFSET + slots.length * MAP_LENGTH;
}

function flagsOf({ unlit, alphaMode, doubleSided, features }: MaterialStructure): number {
  const glossy = features.includes('SPECULAR_GLOSSINESS');
  const flags = [unlit, alphaMode === 'mask', alphaMode === 'blend', doubleSided, glossy];
  return flags.reduce((bits, flag, bit) => bits | (Number(flag) << bit), 0);
}

/** `imageIds` has an entry for each of the structure's bindings. */
export function packMaterial(
  out: Float32Array,
  material: Material,
  structure: MaterialStructure,
  imageIds: number[],
): void {
  out[0] = flagsOf(structure);
  out[1] = structure.slots.length;
  PROPERTY_NAMES.forEach((name, row) => {
    const value = material[name];
    if (typeof value === 'number') out[PROPERTY_OFFSETS[row]] = Math.min(value, HUGE);
    else out.set(value, PROPERTY_OFFSETS[row]);
  });
  structure.slots.forEach(({ name, binding, uvSet }, index) => {
    const { offset, scale, rotation, sampler } = material.textures[name]!;
    const reading =
      SLOT_NAMES.indexOf(name) |
      (uvSet << 5) |
      (WRAPS.indexOf(sampler.wrapU) << 7) |
      (WRAPS.indexOf(sampler.wrapV) << 9) |
      (Number(sampler.magFilter === 'nearest') << 11);
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    const at = MAPS_OFFSET + index * MAP_LENGTH;
    out.set([cos * scale[0], sin * scale[1], offset[0], reading], at);
    out.set([-sin * scale[0], cos * scale[1], offset[1], imageIds[binding]], at + 4);
  });
}
