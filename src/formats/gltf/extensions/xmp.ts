import type { GltfExtension } from '../extension.js';
import { asList, extensionOf, isIndex, isObject } from '../schema.js';

export default {
  finish(file, model) {
    // The archived KHR_xmp is the same, but for a context that all its packets share.
    for (const name of ['KHR_xmp', 'KHR_xmp_json_ld']) {
      const { packets, '@context': context } = extensionOf(file.json, name) ?? {};
      const index = extensionOf(file.json.asset, name)?.packet;
      const packet = isIndex(index, Infinity) && asList(packets)[index];
      if (isObject(packet)) model.metadata = context ? { '@context': context, ...packet } : packet;
      else if (index !== undefined) file.leftOut('asset', 'its XMP packet does not exist');
    }
  },
} satisfies GltfExtension;
