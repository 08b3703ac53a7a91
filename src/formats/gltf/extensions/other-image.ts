import type { GltfExtension } from '../extension.js';
import { extensionOf } from '../schema.js';

/** An extension that gives a texture an image in another format. The fallback is never fetched. */
export function otherImage(name: string): GltfExtension {
  return { imageOf: (texture) => extensionOf(texture, name)?.source };
}
