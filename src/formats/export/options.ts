import type { WarningSink } from '../../base/errors.js';

export interface ExportOptions {
  /** The longest side of an image, in pixels. Larger ones are scaled down. */
  maxTextureSize?: number;
  /** Hears of what had to be left out. It logs by default. */
  onWarning?: WarningSink;
}

export interface GltfOptions extends ExportOptions {
  /** False gives a .gltf, which is JSON with its data embedded. */
  binary?: boolean;
  /** False keeps hidden nodes, marked with KHR_node_visibility. */
  onlyVisible?: boolean;
  /** Gives indices to meshes that have none. */
  forceIndices?: boolean;
  /** Copies the extensions that Taos does not know. Any indices in them are not renumbered. */
  includeCustomExtensions?: boolean;
}
