import { lazy } from '../../base/lazy.js';
import type { ModelData } from '../../scene/model-data.js';
import { createTexture } from '../../scene/texture.js';
import { revealIfBlank } from '../blank/check.js';
import { LARGE_MODEL } from '../head-start.js';
import type { ReadContext } from '../model-reader.js';
import type { ZipArchive } from '../zip/archive.js';
import { buildModel } from './build-model.js';

export async function read3mf(archive: ZipArchive, context: ReadContext): Promise<ModelData> {
  const parts = archive.entries.filter(({ path }) => !/\.(png|jpe?g|gcode)$/i.test(path));
  const isLarge = parts.reduce((sum, { size }) => sum + size, 0) >= LARGE_MODEL;
  const offThread = isLarge && typeof Worker !== 'undefined';
  const code = offThread ? await lazy(() => import('./read-in-worker.js')) : undefined;
  const { model, maps, images } =
    (await code?.readInWorker(archive.bytes, context)) ?? (await buildModel(archive, context));
  if (model.warnings !== context.warnings) context.warnings.push(...model.warnings);
  model.warnings = context.warnings;

  for (const [index, { path, sampler }] of maps) {
    const bytes = images.get(path);
    const material = model.materials[index];
    if (bytes) {
      const image = context.image(path, () => Promise.resolve(bytes));
      material.textures.baseColor = createTexture(image, { sampler });
    }
  }
  await revealIfBlank(model, context);
  return model;
}
