import type { GltfExtension } from '../extension.js';
import { extensionOf } from '../schema.js';

export default {
  material(json, values) {
    if (extensionOf(json, 'KHR_materials_unlit')) values.unlit = true;
  },
} satisfies GltfExtension;
