import { lazy } from '../../base/lazy.js';
import type { Vec3 } from '../../base/vectors.js';
import type { Gpu } from '../../gpu/gpu.js';
import { StorageTable } from '../../gpu/storage-table.js';
import { isFill, isRanged } from '../../scene/light.js';
import type { SceneNode } from '../../scene/node.js';
import type { Pending } from '../pending.js';
import type { LightPacker, PackedLights } from './light-packer.js';

/** Most models have no lights, so this is fetched with the first. */
let Packer: typeof LightPacker | undefined;

/** A scene's lights, packed for the GPU. */
export class Lights implements PackedLights {
  readonly table: StorageTable;
  readonly nodes: SceneNode[] = [];
  globalCount = 0;
  readonly fill = new Float32Array(12);
  version = 0;

  /** Hidden lights count for these three, so that blinking one compiles nothing. */
  hasGlobal = false;
  hasRanged = false;
  hasShadows = false;

  #packer?: LightPacker;
  #fetching?: Promise<unknown>;

  constructor(gpu: Gpu) {
    this.table = new StorageTable(gpu, 'lights');
  }

  sync(lightNodes: SceneNode[], origin: Vec3, blocking: Pending): void {
    this.hasGlobal = this.hasRanged = this.hasShadows = false;
    for (const { light } of lightNodes) {
      if (isFill(light!)) continue;
      if (isRanged(light!)) this.hasRanged = true;
      else this.hasGlobal = true;
      this.hasShadows ||= light!.shadow;
    }
    if (Packer) (this.#packer ??= new Packer(this)).pack(lightNodes, origin);
    else if (lightNodes.length > 0) {
      this.#fetching ??= lazy(() => import('./light-packer.js'))
        .then((code) => (Packer = code.LightPacker))
        .finally(() => (this.#fetching = undefined));
      blocking.add(this.#fetching);
    }
  }
}
