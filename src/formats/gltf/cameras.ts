import type { Lens } from '../../scene/camera.js';
import type { GltfExtension } from './extension.js';
import type { GltfFile } from './gltf-file.js';
import { asObject, asText, type Json } from './schema.js';

function readLens(file: GltfFile, camera: Json, place: string): Lens {
  const orthographic =
    camera.orthographic && (camera.type !== 'perspective' || !camera.perspective);
  const json = asObject(orthographic ? camera.orthographic : camera.perspective);
  const between = (field: string, low: number, high: number, fallback: number): number => {
    const value = file.number(json[field], fallback, `${place}.${field}`);
    if (value === fallback || (value > low && value < high)) return value;
    file.repaired(place, `its ${field} is out of range`);
    return fallback;
  };
  if (orthographic) {
    const near = between('znear', -Infinity, Infinity, 0);
    const far = between('zfar', near, Infinity, near + 1000 + Math.abs(near));
    return { type: 'orthographic', halfHeight: between('ymag', 0, Infinity, 1), near, far };
  }
  const near = between('znear', 0, Infinity, 0.01);
  const far = between('zfar', near, Infinity, Infinity);
  return { type: 'perspective', fieldOfView: between('yfov', 0, Math.PI, Math.PI / 4), near, far };
}

export default {
  finish(file, model) {
    model.cameras = file.list('cameras').map((json, index) => ({
      name: asText(json.name),
      lens: readLens(file, json, `cameras[${index}]`),
    }));
    file.list('nodes').forEach((json, index) => {
      const camera = file.optionalIndex('cameras', json.camera, `nodes[${index}]`);
      if (camera !== undefined) model.nodes[index].camera = camera;
    });
  },
} satisfies GltfExtension;
