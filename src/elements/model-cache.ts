import { loadModel } from '../formats/load-model.js';
import type { LoadOptions, ModelSource } from '../formats/load-options.js';
import type { ModelData } from '../scene/model-data.js';
import { SharedDownloads, type Lease } from './shared-downloads.js';
import { pageSettings } from './viewer/page-settings.js';

export const modelCache = new SharedDownloads<ModelData>(() => pageSettings.modelCacheSize);

export function urlOf(source: ModelSource | null): string | undefined {
  return typeof source === 'string' || source instanceof URL ? String(source) : undefined;
}

/** Loads a model, or joins those who use the same URL. The last to leave aborts the download. */
export function acquireModel(source: ModelSource, options: LoadOptions): Lease<ModelData> {
  return modelCache.acquire(urlOf(source), options, (shared) => loadModel(source, shared));
}
