import type { GltfExtension } from '../extension.js';
import type { GltfFile } from '../gltf-file.js';
import { asList, asObject, asText, extensionOf, isIndex } from '../schema.js';

const NAME = 'KHR_materials_variants';

const variantsOf = (file: GltfFile): unknown[] => asList(extensionOf(file.json, NAME)?.variants);

export default {
  primitive(json, plan, file) {
    const count = variantsOf(file).length;
    for (const mapping of asList(extensionOf(json, NAME)?.mappings).map(asObject)) {
      const material = file.optionalIndex('materials', mapping.material, plan.place);
      if (material === undefined) continue;
      for (const variant of asList(mapping.variants)) {
        if (isIndex(variant, count)) (plan.variantMaterials ??= new Map()).set(variant, material);
        else file.leftOut(plan.place, 'it names a variant that does not exist');
      }
    }
  },
  finish(file, model) {
    model.variants = variantsOf(file).map(
      (json, index) => asText(asObject(json).name) || `variant_${index}`,
    );
  },
} satisfies GltfExtension;
