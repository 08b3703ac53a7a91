import { messageOf } from '../../base/errors.js';
import { OwnFileError } from '../../base/lazy.js';
import { loadPanorama } from '../../formats/panorama/load-panorama.js';
import type { Panorama } from '../../scene/scene.js';
import type { Viewer } from './viewer.js';

/**
 * Downloads a panorama for an element. One that fails is a warning, and gives undefined. One that
 * stalls is a warning too, and a call of `onStall`, but may still come.
 */
export async function fetchPanorama(
  { stage, progress, environment }: Viewer,
  url: string,
  signal: AbortSignal,
  onStall: () => void,
): Promise<Panorama | undefined> {
  const report = progress.begin('environment-update');
  const warn = (reason: string): void =>
    stage.warn({ code: 'left-out', message: `<taos-model> does without a panorama. ${reason}` });
  try {
    return await loadPanorama(url, {
      ...stage.loadOptions(),
      signal,
      // The last of the bar waits for decoding.
      onProgress: (fraction) => report(0.95 * fraction),
      onStall: (reason) => {
        warn(reason);
        report(1);
        onStall();
      },
    });
  } catch (error) {
    if (!signal.aborted) warn(messageOf(error));
    if (error instanceof OwnFileError) stage.retryLater(environment.retry);
    return undefined;
  } finally {
    report(1);
  }
}
