import type { GltfExtension } from '../extension.js';
import { extensionOf, isIndex } from '../schema.js';

export default {
  texture(info, texture, file, place) {
    const json = extensionOf(info, 'KHR_texture_transform');
    if (!json) return;
    texture.offset = file.numbers(json.offset, texture.offset, place);
    texture.scale = file.numbers(json.scale, texture.scale, place);
    texture.rotation = file.number(json.rotation, 0, place);
    if (isIndex(json.texCoord, Infinity)) texture.uvSet = json.texCoord;
  },
} satisfies GltfExtension;
