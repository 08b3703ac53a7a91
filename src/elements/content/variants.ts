import type { PartData } from '../../scene/model-data.js';
import type { Model } from '../../scene/model.js';

// Edits to one model's variants. The file's own mappings are shared, so an edit works on a copy.

type Mapping = Map<number, number>;

function partsOf(model: Model): PartData[] {
  return model.data.meshes.flatMap(({ parts }) => parts);
}

/** From variant to material, by their indices. */
function mappingOf(model: Model, part: PartData): Mapping {
  return model.variantMaterials.get(part) ?? part.variantMaterials ?? new Map();
}

export function variantHasMaterial(model: Model, name: string, material: number): boolean {
  const variant = model.variants.indexOf(name);
  return partsOf(model).some((part) => mappingOf(model, part).get(variant) === material);
}

/** The parts that can have `material`, and that the variant does not yet give one. */
export function partsOpenTo(model: Model, name: string, material: number): PartData[] {
  const variant = model.variants.indexOf(name);
  return partsOf(model).filter((part) => {
    const mapping = mappingOf(model, part);
    return !mapping.has(variant) && [part.material, ...mapping.values()].includes(material);
  });
}

export function addToVariant(
  model: Model,
  name: string,
  parts: PartData[],
  material: number,
): void {
  const variant = model.variants.indexOf(name);
  for (const part of parts) {
    model.variantMaterials.set(part, new Map(mappingOf(model, part)).set(variant, material));
  }
}

export function removeVariant(model: Model, name: string): void {
  const removed = model.variants.indexOf(name);
  if (removed < 0) return;
  model.variants.splice(removed, 1);
  for (const part of partsOf(model)) {
    const mapping: Mapping = new Map();
    for (const [variant, material] of mappingOf(model, part)) {
      if (variant !== removed) mapping.set(variant > removed ? variant - 1 : variant, material);
    }
    model.variantMaterials.set(part, mapping);
  }
}
