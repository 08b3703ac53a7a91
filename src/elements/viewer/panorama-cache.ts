import type { LoadOptions } from '../../formats/load-options.js';
import { loadPanorama } from '../../formats/panorama/load-panorama.js';
import type { Panorama } from '../../scene/scene.js';
import { SharedDownloads, type Lease } from '../shared-downloads.js';
import { pageSettings } from './page-settings.js';

/** A decoded panorama is large, so few are kept that nobody uses. */
const SPARE_PANORAMAS = 2;

const cache = new SharedDownloads<Panorama>(() =>
  Math.min(SPARE_PANORAMAS, pageSettings.modelCacheSize),
);

/** Elements that name one URL get one object, which the GPU then filters once. */
export function acquirePanorama(url: string, options: LoadOptions): Lease<Panorama> {
  return cache.acquire(url, options, (shared) => loadPanorama(url, shared));
}
