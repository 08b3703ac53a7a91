import { lazy } from '../../base/lazy.js';
import type { SceneNode } from '../../scene/node.js';
import { joinBytes } from './byte-list.js';
import type { ExportOptions, GltfOptions } from './options.js';

/** A node and all below it as a GLB, with the clips and variants of any models among them. */
export async function exportGlb(
  node: SceneNode,
  options: GltfOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const { writeGltf } = await lazy(() => import('../gltf/write/write-gltf.js'));
  return joinBytes(await writeGltf([node], options));
}

/** A node and all below it as a USDZ, with the clips that are playing. */
export async function exportUsdz(
  node: SceneNode,
  options: ExportOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const { writeUsdz } = await lazy(() => import('../usd/write/write-usdz.js'));
  return writeUsdz([node], options);
}
