import { lazy } from '../../base/lazy.js';
import type { ModelData } from '../../scene/model-data.js';
import { revealIfBlank } from '../blank/check.js';
import type { Download } from '../download.js';
import { LARGE_STAGE } from '../head-start.js';
import type { ReadContext } from '../model-reader.js';
import { Reading } from '../reading.js';
import { Assets } from './assets.js';
import type { LayerFile } from './layer-stacks.js';
import type { UsdModel } from './model-builder.js';
import type { LayerLoader } from './read-stage.js';
import { MaterialMaker } from './shading/materials.js';

class TooLarge extends Error {}

/** Gives nothing once the layers come to more than `budget` bytes. */
async function readHere(
  root: LayerFile,
  load: LayerLoader,
  { name, options }: ReadContext,
  budget: number,
): Promise<UsdModel | undefined> {
  if ((budget -= root.bytes.length) < 0) return undefined;
  const { readStage } = await lazy(() => import('./read-stage.js'));
  const loadWithinBudget: LayerLoader = async (path) => {
    const outcome = await load(path);
    if ('bytes' in outcome && (budget -= outcome.bytes.length) < 0) throw new TooLarge();
    return outcome;
  };
  try {
    return await readStage(root, loadWithinBudget, new Reading(name, options));
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}

async function readAnywhere(
  root: LayerFile,
  load: LayerLoader,
  context: ReadContext,
): Promise<UsdModel> {
  let built: UsdModel | undefined;
  if (typeof Worker !== 'undefined') {
    built = await readHere(root, load, context, LARGE_STAGE);
    built ??= await (
      await lazy(() => import('./read-in-worker.js'))
    ).readInWorker(root, load, context);
  }
  return built ?? (await readHere(root, load, context, Infinity))!;
}

/** Reads a usda or usdc file. A usdz is opened as a folder, and its first file comes here. */
export async function readUsd(file: Download, context: ReadContext): Promise<ModelData> {
  const bytes = await file.read();
  const assets = new Assets(context);
  const load: LayerLoader = (path) => assets.layer(path);
  const { model, surfaces } = await readAnywhere({ path: '', bytes }, load, context);
  context.warnings.push(...model.warnings);
  model.warnings = context.warnings;

  // A map replaces its input's value, so a material must know whether its images have come.
  for (const { inputs } of surfaces) {
    for (const { map } of Object.values(inputs)) if (map) assets.image(map.file);
  }
  await context.imagesLoaded();
  const maker = new MaterialMaker((path) => assets.image(path));
  for (const surface of surfaces) {
    model.materials.push(maker.materialOf(surface));
    if (context.slicer.due) await context.slicer.pause();
  }
  await revealIfBlank(model, context);
  return model;
}
