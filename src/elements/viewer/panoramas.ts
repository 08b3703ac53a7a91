import { messageOf } from '../../base/errors.js';
import { loadPanorama } from '../../formats/panorama/load-panorama.js';
import type { Panorama } from '../../scene/scene.js';
import type { Viewer } from './viewer.js';

/** Downloads a panorama for an element. One that fails is a warning, and gives undefined. */
export async function fetchPanorama(
  { stage, progress }: Viewer,
  url: string,
  signal: AbortSignal,
): Promise<Panorama | undefined> {
  const report = progress.begin('environment-update');
  try {
    // The last of the bar waits for decoding.
    const onProgress = (fraction: number): void => report(0.95 * fraction);
    return await loadPanorama(url, { ...stage.loadOptions(), signal, onProgress });
  } catch (error) {
    const message = `<taos-model> does without a panorama. ${messageOf(error)}`;
    if (!signal.aborted) stage.warn({ code: 'left-out', message });
    return undefined;
  } finally {
    report(1);
  }
}
