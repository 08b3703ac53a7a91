// Each backend's code is fetched only where it can run.
import { lazy } from '../base/lazy.js';
import { sharedAdapter, sharedDevice } from '../gpu/shared-device.js';
import type { BackendName, RequestBackend } from './backend.js';

export const REQUESTS: Record<BackendName, RequestBackend> = {
  async webgpu() {
    const code = sharedAdapter().then(() => lazy(() => import('./webgpu-backend.js')));
    const [device, { WebGpuBackend }] = await Promise.all([sharedDevice(), code]);
    return (client) => new WebGpuBackend(device, client);
  },
  async webgl() {
    return (await lazy(() => import('./webgl/webgl-backend.js'))).requestWebGlBackend();
  },
};

export function hasWebGpu(): Promise<boolean> {
  return sharedDevice().then(Boolean, () => false);
}
