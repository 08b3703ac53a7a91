import { DEFAULT_LIMITS, type Limits } from '../../formats/load-options.js';

interface PageSettings {
  limits: Limits;
  minimumRenderScale: number;
  modelCacheSize: number;
  mapUrl?: (url: string) => string;
}

/** What the statics of `<taos-model>` set for every element. */
export const pageSettings: PageSettings = {
  limits: { ...DEFAULT_LIMITS },
  minimumRenderScale: 0.5,
  modelCacheSize: 5,
};
