import type { GltfExtension } from '../extension.js';
import { extensionOf } from '../schema.js';

export default {
  /** Puts its colours where the material table looks for them, in place of the fallback's. */
  material(json, values) {
    const own = extensionOf(json, 'KHR_materials_pbrSpecularGlossiness');
    if (!own) return json;
    values.specularGlossiness = true;
    return {
      ...json,
      pbrMetallicRoughness: {
        baseColorFactor: own.diffuseFactor,
        baseColorTexture: own.diffuseTexture,
        metallicFactor: 0,
      },
      extensions: {
        ...json.extensions,
        KHR_materials_specular: { specularColorFactor: own.specularFactor },
      },
    };
  },
} satisfies GltfExtension;
