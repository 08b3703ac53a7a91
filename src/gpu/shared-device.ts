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

let shared: Promise<GPUDevice> | undefined;
let losses = 0;

function unavailable(reason: string, cause?: unknown): TaosError {
  return new TaosError('webgpu-unavailable', `WebGPU is not available: ${reason}`, { cause });
}

async function requestDevice(): Promise<GPUDevice> {
  if (!globalThis.navigator?.gpu) {
    throw unavailable(
      globalThis.isSecureContext === false
        ? 'the page is not a secure context. Serve it over HTTPS or from localhost.'
        : 'this browser has no WebGPU API.',
    );
  }
  try {
    const adapter = await navigator.gpu.requestAdapter();
    if (!adapter) throw unavailable('the browser found no graphics adapter that it can use.');
    return await adapter.requestDevice({
      requiredFeatures: WELCOME_FEATURES.filter((feature) => adapter.features.has(feature)),
      requiredLimits: Object.fromEntries(
        WELCOME_LIMITS.map((name) => [name, adapter.limits[name]]),
      ),
    });
  } catch (error) {
    throw error instanceof TaosError ? error : unavailable(messageOf(error), error);
  }
}

export function sharedDeviceLosses(): number {
  return losses;
}

/** The page's one device. After it is lost, or after a failure, the next call asks anew. */
export function sharedDevice(): Promise<GPUDevice> {
  if (!shared) {
    shared = requestDevice();
    const forget = (): void => (shared = undefined);
    const lose = (): void => {
      losses++;
      forget();
    };
    shared.then((device) => device.lost.then(lose), forget);
  }
  return shared;
}
