import { Gpu } from '../../src/gpu/gpu.js';
import { profileOf, PROFILES } from '../../src/gpu/profile.js';
import { sharedDevice } from '../../src/gpu/shared-device.js';
import { fillCubeBorders } from './cube-borders.js';

const watched = new WeakSet();
const errors = [];

// The renderer catches validation errors and falls back, which must not hide them from a test.
const { popErrorScope } = GPUDevice.prototype;
GPUDevice.prototype.popErrorScope = async function () {
  const error = await popErrorScope.call(this);
  if (error instanceof GPUValidationError) errors.push(error.message);
  return error;
};

/** Has `failOnGpuErrors` hear of a device's errors. */
export function watchErrors(device) {
  device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
  return device;
}

/** The page's device. Rejects where there is none, so that a test fails rather than skips. */
export async function watchedDevice() {
  const device = await sharedDevice();
  if (!watched.has(device)) {
    watched.add(device);
    // web-test-runner.config.mjs may name a profile to use in place of the device's own.
    const { profile } = Gpu.of(device, PROFILES[globalThis.TAOS_PROFILE]);
    if (profile.computePasses && profileOf(device) === PROFILES.software) fillCubeBorders(device);
    watchErrors(device);
  }
  return device;
}

/** Call inside `describe`: each test then fails on any GPU validation error. */
export function failOnGpuErrors() {
  beforeEach(watchedDevice);
  afterEach(async () => {
    await (await watchedDevice()).queue.onSubmittedWorkDone();
    const [first] = errors.splice(0);
    if (first) throw new Error(`GPU error: ${first}`);
  });
}

/** Runs `work` as if no buffer could be larger than so many bytes. */
export async function withBufferLimit(bytes, work) {
  const device = await watchedDevice();
  const limits = {};
  for (const name in device.limits) limits[name] = device.limits[name];
  Object.assign(limits, { maxBufferSize: bytes, maxStorageBufferBindingSize: bytes });
  Object.defineProperty(device, 'limits', { value: limits, configurable: true });
  try {
    return await work();
  } finally {
    delete device.limits;
  }
}
