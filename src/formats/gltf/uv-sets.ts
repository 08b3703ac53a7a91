import type { Sliced } from '../../base/sliced.js';
import { UV_SET_COUNT, type AttributeName } from '../../geometry/attributes.js';
import type { SlotName } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { GltfFile } from './gltf-file.js';
import { materialsOf, type PrimitivePlan } from './primitive-plan.js';
import { isAbsent } from './schema.js';

/** For each of a mesh's UV sets, the file's set that fills it. */
type Layout = (number | undefined)[];

const setsOf = ({ textures }: Material): number[] =>
  Object.values(textures).map(({ uvSet }) => uvSet);

/** Low sets keep their numbers, and high ones take what is free. The first sets come first. */
function layOut(wanted: number[]): Layout {
  const kept = [...new Set(wanted)].slice(0, UV_SET_COUNT);
  const high = kept.filter((set) => set >= UV_SET_COUNT);
  const layout: Layout = [];
  // From the top, since the first set also serves picking and maps that a page adds.
  for (let set = UV_SET_COUNT - 1; set >= 0; set--) {
    layout[set] = kept.includes(set) ? set : high.pop();
  }
  return layout;
}

/** Renumbers the UV sets that meshes cannot carry, and stands the first in for missing ones. */
export function* fitUvSets(file: GltfFile, plans: PrimitivePlan[], materials: Material[]): Sliced {
  // One layout for the whole file, where it fits, keeps the variants of a primitive in step.
  const all = materials.flatMap(setsOf);
  const common = new Set(all).size <= UV_SET_COUNT ? layOut(all) : undefined;
  const layouts = new Map<Material, Layout>();
  for (const [index, material] of materials.entries()) {
    const layout = common ?? layOut(setsOf(material));
    layouts.set(material, layout);
    for (const [slot, texture] of Object.entries(material.textures)) {
      texture.uvSet = layout.indexOf(texture.uvSet);
      if (texture.uvSet >= 0) continue;
      delete material.textures[slot as SlotName];
      file.leftOut(
        `materials[${index}]`,
        `its ${slot} map would need more than ${UV_SET_COUNT} UV sets`,
      );
    }
    yield;
  }
  for (const plan of plans) {
    plan.uvSources = {};
    for (const material of materialsOf(plan, materials)) {
      for (const set of setsOf(material)) {
        let semantic = `TEXCOORD_${layouts.get(material)![set]}`;
        if (isAbsent(plan.attributes[semantic]) && !isAbsent(plan.attributes.TEXCOORD_0)) {
          file.repaired(plan.place, `it has no ${semantic}, so TEXCOORD_0 is used`);
          semantic = 'TEXCOORD_0';
        }
        plan.uvSources[`uv${set}` as AttributeName] ??= semantic;
      }
    }
    yield;
  }
}
