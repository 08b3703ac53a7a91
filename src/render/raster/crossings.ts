import type { Frame } from '../frame.js';
import { COLOR_FORMAT } from '../targets.js';

/** The counts that the section's caps are made from, which silhouettes read too. */
export function crossingsOf({ targets }: Frame): GPUTextureView {
  return targets.get('crossings', COLOR_FORMAT).view;
}
