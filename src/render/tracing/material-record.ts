import shader from '../../../shaders/tracing/material-record.wgsl';
import unlayered from '../../../shaders/gpu-scene/no-layers.wgsl';
import { ATTRIBUTE_NAMES } from '../../geometry/attributes.js';
import { INTEGER_KINDS, kindNumberOf, linearOf } from '../../geometry/quantization.js';
import { constants, type ShaderSource } from '../../gpu/pipelines.js';
import { streamsOf } from '../../gpu/vertex-layout.js';
import { SLOT_NAMES } from '../../scene/material-table.js';
import { isGlass } from '../gpu-scene/draw.js';
import type { GpuScene } from '../gpu-scene/gpu-scene.js';
import { mapAccessors, propertyAccessors, usesTangents } from '../gpu-scene/material-interface.js';
import { MAP_LENGTH, MAPS_OFFSET } from '../gpu-scene/material-packing.js';
import { featureConstants } from '../gpu-scene/material-structure.js';
import { hasDetail, isLayered, optionalCode, shadingTerms } from '../gpu-scene/optional-code.js';

/**
 * What the material function needs beside it in the tracer. One kernel meets every material, so it has
 * all the features that any has; one that a material lacks does nothing at its default factors.
 */
export function tracedMaterialInterface({ draws }: GpuScene): ShaderSource {
  const variants = [...new Set(draws.map(({ variant }) => variant))];
  const layered = variants.some(isLayered);
  const tangentSlots = SLOT_NAMES.reduce(
    (bits, name, i) => bits | (Number(usesTangents(name)) << i),
    0,
  );
  return [
    featureConstants(variants.flatMap(({ structure }) => structure.features)),
    constants({
      TRIANGLES: true,
      SEE_THROUGH: variants.some(
        ({ structure }) => structure.alphaMode !== 'opaque' || isGlass(structure),
      ),
      HAS_DETAIL: variants.some(hasDetail),
      QUANTIZED: variants.some(({ attributes }) => streamsOf(attributes).some((it) => it.encoding)),
      ...Object.fromEntries(INTEGER_KINDS.map((kind) => [kind.toUpperCase(), kindNumberOf(kind)])),
      SLOT_COUNT: SLOT_NAMES.length,
      TANGENT_SLOTS: tangentSlots,
      FIRST_MAP_ROW: MAPS_OFFSET / 4,
      ROWS_PER_MAP: MAP_LENGTH / 4,
      ...Object.fromEntries(ATTRIBUTE_NAMES.map((name, row) => [`${name.toUpperCase()}_ROW`, row])),
    }),
    `fn linearOf(color: vec4f) -> vec4f { return ${linearOf('color')}; }`,
    ...propertyAccessors(),
    ...SLOT_NAMES.map((name, slot) => mapAccessors(name, `texelOf(${slot})`, `hasMap(${slot})`)),
    ...(layered ? optionalCode.layers!.material : unlayered),
    ...shadingTerms(layered),
    ...shader,
  ];
}
