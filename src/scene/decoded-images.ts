import type { TextureImage } from './texture.js';

/** The images that a renderer has decoded. Decoding one of these again waits for no download. */
export const decodedImages = new WeakSet<TextureImage>();
