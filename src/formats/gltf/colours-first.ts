import { delay } from '../../base/signals.js';
import type { TextureImage } from '../../scene/texture.js';
import { TICK_MILLISECONDS, type Watchdog } from '../watchdog.js';
import type { GltfReading } from './read-gltf.js';

/** Well short of a stall, which would have the model shown without the maps that were put off. */
const QUIET_SECONDS = 2;

/** Resolves when `downloads` have ended, or leave the link idle. */
async function whileBusy(downloads: Promise<unknown>[], watchdog: Watchdog): Promise<void> {
  let busy = true;
  const ended = Promise.allSettled(downloads).then(() => (busy = false));
  while (busy && watchdog.silentSeconds < QUIET_SECONDS) {
    await Promise.race([ended, delay(TICK_MILLISECONDS / 2)]);
  }
}

/**
 * Leaves a slow link to a glTF's buffers and base colours, and fetches its other images after them.
 * All were asked for at once, since on a quick link each turn would cost a round trip.
 */
export function fetchColoursFirst({ file, materials, drawn, buffersLoaded }: GltfReading): void {
  const { images, imageLoads, awaited, files } = file.context;
  const colours = new Set<TextureImage>();
  for (const { material } of drawn) {
    const image = materials[material].textures.baseColor?.image;
    if (image && awaited.has(image)) colours.add(image);
  }
  if (colours.size === 0) return;
  const first = [buffersLoaded, ...[...colours].map((image) => imageLoads.get(image)!)];
  const until = whileBusy(first, files.meter.watchdog);
  for (const [uri, image] of images) {
    if (!colours.has(image)) files.underWay.get(uri)?.(until);
  }
}
