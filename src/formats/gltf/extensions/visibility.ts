import type { GltfExtension } from '../extension.js';
import { extensionOf } from '../schema.js';

export default {
  finish(file, { nodes }) {
    file.list('nodes').forEach((json, index) => {
      if (extensionOf(json, 'KHR_node_visibility')?.visible === false) nodes[index].hidden = true;
    });
  },
} satisfies GltfExtension;
