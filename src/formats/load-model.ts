import { messageOf, TaosError } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import { follow, unlessAborted } from '../base/signals.js';
import { nextTask } from '../base/time-slicer.js';
import { releaseAfterUpload } from '../geometry/release.js';
import type { ModelData } from '../scene/model-data.js';
import { Download, DownloadMeter, nameOfUrl } from './download.js';
import { GLB, GLTF, headOf, SNIFFED_BYTES, type Format } from './format.js';
import { GLB_HEADERS, isGlb } from './gltf/container.js';
import { overridesSpace, type LoadOptions, type ModelSource } from './load-options.js';
import { ReadContext } from './model-reader.js';
import { resolveUrl } from './request.js';
import type { Origin } from './siblings.js';
import { SideFiles } from './side-files.js';
import { stallError, Watchdog } from './watchdog.js';

const isUrl = (source: ModelSource): source is string | URL =>
  typeof source === 'string' || source instanceof URL;

async function open(source: ModelSource, meter: DownloadMeter): Promise<[Download, Origin]> {
  if (isUrl(source)) {
    const file = new Download(nameOfUrl(String(source)), meter);
    const requestedUrl = resolveUrl(String(source), meter.options);
    await file.fetch(requestedUrl);
    return [file, { requestedUrl, url: file.url }];
  }
  // Told by their members, as `instanceof` fails for objects from another frame.
  if ('byteLength' in source) {
    const file = new Download('The model', meter);
    const { buffer, byteOffset } = ArrayBuffer.isView(source) ? source : new DataView(source);
    file.hold(new Uint8Array(buffer, byteOffset, source.byteLength));
    return [file, {}];
  }
  const [blob, origin] =
    'stream' in source
      ? [source, {}]
      : await (await lazy(() => import('./dropped-files.js'))).openFiles(source);
  const file = new Download((blob as File).name || 'The model', meter);
  file.stream(blob.stream(), blob.size);
  return [file, origin];
}

/** Reads no more of the file than it takes to tell its format, or to refuse it. */
async function identify(file: Download, context: ReadContext): Promise<Format> {
  if (isGlb(await file.read(GLB_HEADERS))) return GLB;
  const head = await headOf(file, SNIFFED_BYTES);
  if (GLTF.sniff(head)) return GLTF;
  const { identifyAmongAll } = await lazy(() => import('./sniff.js'));
  return identifyAmongAll(file, head, context);
}

async function read(file: Download, files: SideFiles, options: LoadOptions): Promise<ModelData> {
  const context = new ReadContext(file.name, options, files);
  const model = await (await identify(file, context)).read(file, context);
  await context.imagesLoaded();
  if (options.keepCpuData === false) {
    for (const { parts } of model.meshes) {
      for (const { mesh } of parts) releaseAfterUpload(mesh);
    }
  }
  if (!model.space && !overridesSpace(options)) return model;
  return (await lazy(() => import('./space.js'))).inMetersYUp(model, options);
}

/** Lasts for as long as files are still coming that the model was handed over without. */
async function takeLateFiles(
  source: ModelSource,
  file: Download,
  files: SideFiles,
  options: LoadOptions,
): Promise<void> {
  while (options.onRevised && (await files.nextArrival())) {
    if (file.taken) {
      file.discard();
      [file] = await open(source, files.meter);
    }
    const model = await read(file, files, options);
    if (!options.signal?.aborted) options.onRevised(model);
  }
  await files.ended();
}

async function load(
  source: ModelSource,
  options: LoadOptions,
  end: () => void,
): Promise<ModelData> {
  let name = isUrl(source) ? nameOfUrl(String(source)) : 'The model';
  try {
    const watchdog = new Watchdog(() => options.onStall?.(stallError(name).message));
    const meter = new DownloadMeter(options, watchdog);
    const [file, origin] = await open(source, meter);
    name = file.name;
    const files = new SideFiles(name, origin, meter);
    const model = await read(file, files, options);
    // If a second reading fails, the first stands.
    void nextTask()
      .then(() => takeLateFiles(source, file, files, options))
      .then(end, end);
    return model;
  } catch (cause) {
    if (cause instanceof TaosError) throw cause;
    const code = /alloc|out of memory/i.test(messageOf(cause)) ? 'out-of-memory' : 'invalid-model';
    throw new TaosError(code, `${name} could not be read: ${messageOf(cause)}`, { cause });
  }
}

/** Reads a model in any format. Rejects only with a TaosError or the reason of the signal. */
export async function loadModel(source: ModelSource, given: LoadOptions = {}): Promise<ModelData> {
  const stopper = follow(given.signal, given.requestInit?.signal);
  const { signal } = stopper;
  const end = (): void => stopper.abort();
  const options = { ...given, signal };
  try {
    signal.throwIfAborted();
    const model = await unlessAborted(load(source, options, end), signal);
    // Files that come late are no part of the progress.
    options.onProgress = undefined;
    given.onProgress?.(1);
    return model;
  } catch (error) {
    // One failure ends the model's other downloads too.
    end();
    throw error;
  }
}
