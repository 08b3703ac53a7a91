import { vec3 } from 'gl-matrix';
import type { Part, SceneNode } from '../../scene/node.js';
import { pick, preparePicking } from '../../scene/picking.js';
import type { Stage } from '../stage.js';
import { awaitsCutOuts, prepareCutOuts } from './cut-outs.js';
import type { Hotspot } from './hotspot.js';
import { isSolid, rayAtPixel, viewHeightAt } from './view-rays.js';

/** How far under a surface a hotspot may lie and still show, as a share of the view's height. */
const TOLERANCE = 0.015;
/** While the view moves, rays get about this share of the time. */
const TIME_SHARE = 0.1;
const LONGEST_WAIT_MILLISECONDS = 250;

/** Exporters mark many solid materials as blended, so that alone does not count. */
function isSeeThrough({ material }: Part): boolean {
  const { alphaMode, baseColor, transmission, metallic, wireframe } = material;
  const isFaint = alphaMode === 'blend' && baseColor[3] < 1;
  return isFaint || wireframe || (transmission > 0 && metallic < 1);
}

/** Finds out which hotspots lie behind geometry, with one ray each. */
export class HotspotOcclusion {
  readonly #stage: Stage;
  readonly #hotspots: readonly Hotspot[];
  readonly #onLateResult: () => void;
  #preparing?: Promise<void>;
  /** Until the model is drawn, it is not known where its images cut holes. */
  #isDrawn = false;
  #nextTime = 0;
  #timer?: ReturnType<typeof setTimeout>;

  /** `onLateResult` is called when rays were cast after `update()` had returned. */
  constructor(stage: Stage, hotspots: readonly Hotspot[], onLateResult: () => void) {
    this.#stage = stage;
    this.#hotspots = hotspots;
    this.#onLateResult = onLateResult;
    void prepareCutOuts(stage);
    stage.on('model', () => this.#prepare());
    this.#prepare();
  }

  /** Casts the rays now, or soon if they are slow and `isMoving`. */
  update(isMoving: boolean): void {
    const wait = this.#nextTime - performance.now();
    this.#isDrawn = true;
    if (this.#preparing) return;
    // Less than a frame.
    if (!isMoving || wait < 10) this.#cast();
    else this.#timer ??= setTimeout(() => this.#castLate(), wait);
  }

  /** Until a model's BVHs are built, each ray would read all of its triangles. */
  #prepare(): void {
    this.#isDrawn = false;
    if (!this.#stage.model || this.#hotspots.length === 0)
      return void (this.#preparing = undefined);
    const preparing = preparePicking(this.#stage.scene).finally(() => {
      if (this.#preparing !== preparing) return;
      this.#preparing = undefined;
      this.#castLate();
    });
    this.#preparing = preparing;
    this.#stage.track(preparing);
  }

  #castLate(): void {
    for (const hotspot of this.#hotspots) hotspot.locate();
    this.#cast();
    this.#onLateResult();
  }

  #cast(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#isDrawn || awaitsCutOuts(this.#stage)) return;
    const start = performance.now();
    for (const hotspot of this.#hotspots) {
      hotspot.occluded = hotspot.isExposed && this.#isOccluded(hotspot);
    }
    const end = performance.now();
    this.#nextTime = end + Math.min((end - start) / TIME_SHARE, LONGEST_WAIT_MILLISECONDS);
  }

  #isOccluded({ seenAt: [x, y, depth], position }: Hotspot): boolean {
    const stage = this.#stage;
    if (!(depth > stage.camera.lens.near && stage.height > 0)) return false;
    const ray = rayAtPixel(stage, x, y);
    const maxDistance =
      vec3.distance(ray.origin, position) - TOLERANCE * viewHeightAt(stage, depth);
    const accept = (node: SceneNode, part: Part): boolean =>
      !isSeeThrough(part) && isSolid(stage, node);
    const { section } = stage.settings;
    return !!pick(stage.scene, ray, { maxDistance, section, accept, anyHit: true });
  }
}
