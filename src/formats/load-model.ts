import { messageOf, TaosError } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import type { ModelData } from '../scene/model-data.js';
import { Download, DownloadMeter, nameOfUrl, resolveUrl } from './download.js';
import { GLB_HEADERS, isGlb, startsLikeJson } from './gltf/container.js';
import { readGlb, readGltf } from './gltf/read-gltf.js';
import type { LoadOptions, ModelSource } from './load-options.js';
import { ReadContext, type ModelReader, type SiblingLoader } from './model-reader.js';
import type { Origin } from './siblings.js';
import type { Format } from './sniff.js';

const READERS: Record<Format, () => Promise<ModelReader>> = {
  gltf: async () => readGltf,
  obj: async () => (await lazy(() => import('./obj/read-obj.js'))).readObj,
  stl: async () => (await lazy(() => import('./stl/read-stl.js'))).readStl,
  ply: async () => (await lazy(() => import('./ply/read-ply.js'))).readPly,
};

async function open(source: ModelSource, meter: DownloadMeter): Promise<[Download, Origin]> {
  if (typeof source === 'string' || source instanceof URL) {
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

async function readAnyFormat(file: Download, context: ReadContext): Promise<ModelData> {
  if (isGlb(await file.read(GLB_HEADERS))) return readGlb(file, context);
  const bytes = await file.read();
  if (startsLikeJson(bytes)) return readGltf(bytes, context);
  const { formatOf, describeImpostor } = await lazy(() => import('./sniff.js'));
  const format = formatOf(bytes, bytes.length);
  if (!format) throw context.error('not-a-model', describeImpostor(bytes));
  return (await READERS[format]())(bytes, context);
}

async function load(source: ModelSource, options: LoadOptions): Promise<ModelData> {
  let name = 'The model';
  try {
    const meter = new DownloadMeter(options);
    const [file, origin] = await open(source, meter);
    name = file.name;
    let siblings: Promise<SiblingLoader> | undefined;
    const context = new ReadContext(name, options, async (uri, size) => {
      siblings ??= lazy(() => import('./siblings.js')).then(({ siblingLoader }) =>
        siblingLoader(name, origin, meter),
      );
      return (await siblings)(uri, size);
    });
    const model = await readAnyFormat(file, context);
    await context.imagesLoaded();
    if (options.keepCpuData === false) {
      for (const { parts } of model.meshes) {
        for (const { mesh } of parts) mesh.releaseAfterUpload = true;
      }
    }
    return model;
  } catch (cause) {
    if (cause instanceof TaosError) throw cause;
    const code = /alloc|out of memory/i.test(messageOf(cause)) ? 'out-of-memory' : 'invalid-model';
    throw new TaosError(code, `${name} could not be read: ${messageOf(cause)}`, { cause });
  }
}

/** Reads a model in any format. Rejects only with a TaosError or the reason of the signal. */
export function loadModel(source: ModelSource, options: LoadOptions = {}): Promise<ModelData> {
  const signals = [options.signal, options.requestInit?.signal];
  // One failure ends the model's other downloads too.
  const stopper = new AbortController();
  const { signal } = stopper;
  const onAbort = (): void => stopper.abort(signals.find((given) => given?.aborted)?.reason);
  return new Promise<ModelData>((resolve, reject) => {
    for (const given of signals) {
      given?.throwIfAborted();
      given?.addEventListener('abort', onAbort, { signal });
    }
    signal.onabort = () => reject(signal.reason);
    load(source, { ...options, signal })
      .then((model) => {
        if (!signal.aborted) options.onProgress?.(1);
        resolve(model);
      })
      .catch(reject);
  }).finally(() => stopper.abort());
}
