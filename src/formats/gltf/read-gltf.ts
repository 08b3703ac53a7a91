import { lazy } from '../../base/lazy.js';
import { UV_SET_COUNT } from '../../geometry/attributes.js';
import type { Material } from '../../scene/material.js';
import type { ModelData } from '../../scene/model-data.js';
import { revealIfBlank } from '../blank/check.js';
import { type Download } from '../download.js';
import { decodeAhead } from '../image.js';
import { inBackground, type ReadContext } from '../model-reader.js';
import { checkDeclaredSize } from './accessors.js';
import { arrivalOfView, loadBuffers } from './buffers.js';
import { parseDocument, readBinaryChunk, readJsonChunk, type BinaryChunk } from './container.js';
import { loadExtensions } from './extension-table.js';
import { GltfFile } from './gltf-file.js';
import { readMaterials } from './materials.js';
import { preloadMeshCode, readMeshes } from './meshes.js';
import { isForest, readNodes, readScenes } from './nodes.js';
import { drawnPlans, imagesOf, sketchesOf } from './preview.js';
import { hasOddUvSets, planPrimitives, type PrimitivePlan } from './primitive-plan.js';
import { TextureReader } from './textures.js';

/** A glTF of which only the JSON may be in. */
export interface GltfReading {
  file: GltfFile;
  binaryChunk?: BinaryChunk;
  buffersLoaded: Promise<void>;
  materials: Material[];
  /** The primitives of the default scene. */
  drawn: PrimitivePlan[];
  /** Reads all but the images, once. Call it when `file.buffers` holds the bytes for that. */
  readRest(): Promise<ModelData>;
}

/** Does all that the JSON allows while the binary data is on its way, and then the rest. */
export async function readGltf(
  jsonBytes: Uint8Array,
  context: ReadContext,
  binaryChunk?: BinaryChunk,
): Promise<ModelData> {
  const file = new GltfFile(await parseDocument(jsonBytes, context), context);
  context.check('maxNodes', file.list('nodes').length, 'nodes');
  checkDeclaredSize(file);
  file.extensions = await loadExtensions(file);
  for (const extension of file.extensions) extension.start?.(file);

  const buffersLoaded = inBackground(loadBuffers(file, binaryChunk?.whole));
  const textures = new TextureReader(file, (view, place) =>
    arrivalOfView(file, view, place, buffersLoaded, binaryChunk),
  );
  const materials = await context.run(readMaterials(file, textures));
  const plans = await context.run(planPrimitives(file, materials));
  if (hasOddUvSets(plans, materials, UV_SET_COUNT)) {
    await context.run((await lazy(() => import('./uv-sets.js'))).fitUvSets(file, plans, materials));
  }
  preloadMeshCode(plans, materials);
  const drawn = await context.run(drawnPlans(file, plans));
  decodeAhead(imagesOf(drawn, materials), context.options.signal);
  context.options.onPreview?.(await context.run(sketchesOf(file, drawn, materials)));

  let model: Promise<ModelData> | undefined;
  const readRest = (): Promise<ModelData> => (model ??= readModel(file, plans, materials));
  const reading = { file, binaryChunk, buffersLoaded, materials, drawn, readRest };
  await new Promise<void>((proceed, fail) => {
    buffersLoaded.then(proceed, fail);
    context.files.meter.watchdog.onSlow = () => {
      context.options.onSlow?.(reading);
      for (const extension of file.extensions) extension.slow?.(reading, proceed);
    };
  });
  return readRest();
}

async function readModel(
  file: GltfFile,
  plans: PrimitivePlan[],
  materials: Material[],
): Promise<ModelData> {
  const { context } = file;
  const model = context.emptyModel();
  model.gltfJson = file.json;
  for (const extension of file.extensions) await extension.decode?.(file, plans);
  model.materials = materials;
  model.meshes = await readMeshes(file, plans, materials);
  await context.run(readNodes(file, model));
  readScenes(file, model);
  for (const extension of file.extensions) {
    const work = extension.finish?.(file, model);
    if (work) await context.run(work);
  }
  if (!isForest(file, model)) {
    await context.run((await lazy(() => import('./tree-repairs.js'))).untangle(file, model));
  }
  await revealIfBlank(model, context);
  return model;
}

export async function readGlb(file: Download, context: ReadContext): Promise<ModelData> {
  const json = await readJsonChunk(file, context);
  return readGltf(json, context, readBinaryChunk(file, json.length, context));
}
