import { lazy } from '../../base/lazy.js';
import type { GltfOptions } from '../../formats/export/options.js';
import type { SceneNode } from '../../scene/node.js';
import type { ViewerStage } from './viewer-stage.js';

export type SceneExportOptions = Omit<GltfOptions, 'onWarning'>;

/** Waits for loads and changes as `whenSettled()` does, but not for the picture to be refined. */
function whenLoaded(stage: ViewerStage): Promise<void> {
  return stage.demand(() =>
    stage.whileInPage(async () => {
      do {
        await stage.host.updateComplete;
        await Promise.all(stage.pending);
      } while (stage.pending.size > 0);
      if (stage.error) throw stage.error;
      stage.order.dress();
    }),
  );
}

/** The lights in `surroundings` go in as the page placed them, whatever the turntable has done. */
function rootsOf({ content, surroundings }: ViewerStage): SceneNode[] {
  return [...content.children, ...surroundings.children];
}

export async function exportScene(stage: ViewerStage, options?: SceneExportOptions): Promise<Blob> {
  const [{ writeGltf }] = await Promise.all([
    lazy(() => import('../../formats/gltf/write/write-gltf.js')),
    whenLoaded(stage),
  ]);
  const pieces = await writeGltf(rootsOf(stage), {
    ...options,
    onWarning: (warning) => stage.warn(warning),
  });
  const type = options?.binary === false ? 'model/gltf+json' : 'model/gltf-binary';
  return new Blob(pieces as BlobPart[], { type });
}

export async function prepareUsdz(stage: ViewerStage): Promise<string> {
  const [{ writeUsdz }] = await Promise.all([
    lazy(() => import('../../formats/usd/write/write-usdz.js')),
    whenLoaded(stage),
  ]);
  const bytes = await writeUsdz(rootsOf(stage), {
    maxTextureSize: stage.values.arUsdzMaxTextureSize,
    onWarning: (warning) => stage.warn(warning),
  });
  return URL.createObjectURL(new Blob([bytes], { type: 'model/vnd.usdz+zip' }));
}
