import { messageOf, TaosError } from '../../base/errors.js';
import { OwnFileError } from '../../base/lazy.js';
import type { Backend, BackendClient, BackendName } from '../../render/backend.js';
import { REQUESTS } from '../../render/request-backend.js';

export type BackendChoice = BackendName | 'auto';

export interface BackendOffer {
  name: BackendName;
  create(client: BackendClient): Backend;
}

/** Each hears when `auto` has come to mean WebGL. */
export const choiceListeners = new Set<() => void>();

let webGpuBroken = false;

/** What a value of `backend` means on this page now. */
export function choiceFor(value: BackendChoice): BackendChoice {
  return value === 'auto' && webGpuBroken ? 'webgl' : value;
}

/** Rejects with a `TaosError` where the browser cannot draw that way. */
export async function requestBackend(choice: BackendChoice): Promise<BackendOffer> {
  if (choice !== 'auto') return { name: choice, create: await REQUESTS[choice]() };
  try {
    return await requestBackend('webgpu');
  } catch (first) {
    if (first instanceof OwnFileError) throw first;
    return requestBackend('webgl').catch((cause: unknown) => {
      if (cause instanceof OwnFileError) throw cause;
      const message = `${messageOf(first)} ${messageOf(cause)}`;
      throw new TaosError('webgpu-unavailable', message, { cause });
    });
  }
}

export function canDraw(choice: BackendChoice): Promise<boolean> {
  return requestBackend(choice).then(Boolean, () => false);
}

/** Makes `auto` mean WebGL for the whole page, if that can be had. Resolves to whether it can. */
export async function abandonWebGpu(): Promise<boolean> {
  if (!(await canDraw('webgl'))) return false;
  webGpuBroken = true;
  choiceListeners.forEach((listener) => listener());
  return true;
}
