import { createLight, type Light } from '../../../scene/light.js';
import type { GltfExtension } from '../extension.js';
import type { GltfFile } from '../gltf-file.js';
import { asList, asObject, asText, extensionOf, isIndex, type Json } from '../schema.js';

const NAME = 'KHR_lights_punctual';

function readLight(file: GltfFile, json: Json, place: string): Light {
  const type = asText(json.type).toLowerCase();
  if (type !== 'directional' && type !== 'point' && type !== 'spot') {
    file.leftOut(place, 'its type is not directional, point or spot');
    return createLight({ intensity: 0 });
  }
  const light = createLight({ type });
  const positive = (value: unknown, fallback: number): number =>
    Math.max(0, file.number(value, fallback, place));
  const spot = asObject(json.spot);
  light.color = file.numbers(json.color, light.color, place);
  light.intensity = positive(json.intensity, light.intensity);
  // 0 is not allowed, and is written for "no limit".
  if (type !== 'directional') light.range = positive(json.range, 0) || Infinity;
  light.outerAngle = Math.min(positive(spot.outerConeAngle, light.outerAngle), Math.PI / 2);
  light.innerAngle = Math.min(positive(spot.innerConeAngle, 0), light.outerAngle);
  return light;
}

export default {
  finish(file, model) {
    model.lights = asList(extensionOf(file.json, NAME)?.lights).map((json, index) =>
      readLight(file, asObject(json), `${NAME}.lights[${index}]`),
    );
    file.list('nodes').forEach((json, index) => {
      const light = extensionOf(json, NAME)?.light;
      if (isIndex(light, model.lights.length)) model.nodes[index].light = light;
      else if (light !== undefined) file.leftOut(`nodes[${index}]`, 'its light does not exist');
    });
  },
} satisfies GltfExtension;
