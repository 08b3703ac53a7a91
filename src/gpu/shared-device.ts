import { messageOf, TaosError } from '../base/errors.js';

/** Free to ask for, and used when present. */
const WELCOME_FEATURES: GPUFeatureName[] = [
  'texture-compression-astc',
  'texture-compression-bc',
  'texture-compression-etc2',
  'timestamp-query',
];

/** Everything works at the defaults. More lets larger scenes be traced, and layers have motion vectors. */
const WELCOME_LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxColorAttachmentBytesPerSample',
] as const;

interface Requested {
  adapter: Promise<GPUAdapter>;
  device: Promise<GPUDevice>;
}

let shared: Requested | undefined;
let losses = 0;

function unavailable(reason: string, cause?: unknown): TaosError {
  return new TaosError('webgpu-unavailable', `WebGPU is not available: ${reason}`, { cause });
}

async function requestAdapter(): Promise<GPUAdapter> {
  if (!globalThis.navigator?.gpu) {
    throw unavailable(
      globalThis.isSecureContext === false
        ? 'the page is not a secure context. Serve it over HTTPS or from localhost.'
        : 'this browser has no WebGPU API.',
    );
  }
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw unavailable('the browser found no graphics adapter that it can use.');
  return adapter;
}

function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  return adapter.requestDevice({
    requiredFeatures: WELCOME_FEATURES.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(WELCOME_LIMITS.map((name) => [name, adapter.limits[name]])),
  });
}

function refuse(error: unknown): never {
  throw error instanceof TaosError ? error : unavailable(messageOf(error), error);
}

export function sharedDeviceLosses(): number {
  return losses;
}

/** After the device is lost, or after a failure, the next call asks anew. */
function request(): Requested {
  if (!shared) {
    const adapter = requestAdapter().catch(refuse);
    shared = { adapter, device: adapter.then(requestDevice).catch(refuse) };
    const forget = (): void => (shared = undefined);
    const lose = (): void => {
      losses++;
      forget();
    };
    shared.device.then((device) => device.lost.then(lose), forget);
  }
  return shared;
}

/** Resolves sooner than `sharedDevice`, once it is known that there is a GPU to ask. */
export function sharedAdapter(): Promise<GPUAdapter> {
  return request().adapter;
}

/** The page's one device. */
export function sharedDevice(): Promise<GPUDevice> {
  return request().device;
}
