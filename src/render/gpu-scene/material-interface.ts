import { constants } from '../../gpu/pipelines.js';
import {
  MATERIAL_PROPERTIES,
  PROPERTY_NAMES,
  SLOT_NAMES,
  type SlotName,
} from '../../scene/material-table.js';
import { MAP_LENGTH, MAPS_OFFSET, PROPERTY_OFFSETS } from './material-packing.js';
import { featureConstants, type MaterialStructure, type SlotUse } from './material-structure.js';

// Writes the accessors that shaders/gpu-scene/material.wgsl calls, from the material table.

/** A `<name>Factor()` for each property. */
export function propertyAccessors(): string[] {
  return PROPERTY_NAMES.map((name, row) => {
    const { initial } = MATERIAL_PROPERTIES[name];
    const offset = PROPERTY_OFFSETS[row];
    const size = typeof initial === 'number' ? 1 : initial.length;
    const fields = 'xyzw'.slice(offset % 4, (offset % 4) + size);
    const type = size === 1 ? 'f32' : `vec${size}f`;
    return `fn ${name}Factor() -> ${type} { return materials[material + ${offset >> 2}].${fields}; }`;
  });
}

/** A `<name>Map(vertex)` and a `<name>Mapped()`, given the expression that each returns. */
export function mapAccessors(name: SlotName, texel: string, mapped: string): string {
  return `fn ${name}Map(vertex: Vertex) -> vec4f { return ${texel}; }
fn ${name}Mapped() -> bool { return ${mapped}; }`;
}

/** Whether a mesh without tangents takes them from this map's UVs. */
export function usesTangents(name: SlotName): boolean {
  return /normal|anisotropy/i.test(name);
}

function sampledMap(name: SlotName, slots: SlotUse[]): string {
  const position = slots.findIndex((slot) => slot.name === name);
  if (position < 0) return mapAccessors(name, 'vec4f(1)', 'false');
  const { binding, uvSet, transformed } = slots[position];
  const row = (MAPS_OFFSET + position * MAP_LENGTH) / 4;
  const rows = `mat2x3f(materials[material + ${row}].xyz, materials[material + ${row + 1}].xyz)`;
  const uv = transformed ? `vec3f(vertex.uv${uvSet}, 1) * ${rows}` : `vertex.uv${uvSet}`;
  const texel = `textureSampleBias(map${binding}, mapSampler${binding}, ${uv}, view.mipBias)`;
  return mapAccessors(name, texel, 'true');
}

/** For the rasteriser, which has a pipeline for each structure. */
export function materialInterface(structure: MaterialStructure): string {
  const { slots, bindingCount, alphaMode, unlit } = structure;
  const bindings = Array.from(
    { length: bindingCount },
    (_, i) => `@group(1) @binding(${i * 2}) var map${i}: texture_2d<f32>;
@group(1) @binding(${i * 2 + 1}) var mapSampler${i}: sampler;`,
  );
  const tangentSlot = slots.find(({ name }) => usesTangents(name));
  return [
    featureConstants(structure.features),
    constants({
      UNLIT: unlit,
      ALPHA_MASK: alphaMode === 'mask',
      ALPHA_BLEND: alphaMode === 'blend',
      GLOSSINESS_WORKFLOW: structure.features.includes('SPECULAR_GLOSSINESS'),
    }),
    ...bindings,
    ...propertyAccessors(),
    ...SLOT_NAMES.map((name) => sampledMap(name, slots)),
    `fn tangentUv(vertex: Vertex) -> vec2f { return vertex.uv${tangentSlot?.uvSet ?? 0}; }`,
  ].join('\n');
}
