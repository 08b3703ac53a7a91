import type { Vec4 } from '../base/vectors.js';
import type { DebugView } from './debug/debug-view.js';
import type { Frame } from './frame.js';
import { Watch } from '../base/watch.js';
import { seeViewpoint } from './viewpoint.js';

/** `move`: the last picture is still a good guide to this one. `cut`: it is not. */
export type PictureChange = 'move' | 'cut' | null;

/** Compares each frame's inputs with the last one's, so that nobody has to announce a change. */
export class Changes {
  readonly #plan = new Watch();
  readonly #cut = new Watch();
  readonly #move = new Watch();

  replan(): void {
    this.#plan.force();
  }

  redraw(): void {
    this.#cut.force();
  }

  /** Whether other passes or pipelines may be needed. */
  ofPlan(frame: Frame, debugView: DebugView | undefined): boolean {
    const { scene, settings, gpuScene, output } = frame;
    const { lights } = gpuScene;
    const watch = this.#plan;
    watch.see(gpuScene.structureVersion).see(gpuScene.hasOutlines).see(gpuScene.animated);
    watch.see(gpuScene.hasGhosts).see(output.depthView === undefined);
    watch.see(lights.hasGlobal).see(lights.hasRanged).see(lights.hasShadows);
    watch.see(scene.environment).see(scene.skybox);
    watch.see(scene.skyboxBlur > 0).see(scene.shadowIntensity > 0);
    watch.see(settings.toneMapping).see(settings.quality).see(settings.ink);
    watch
      .see(frame.fallback.version)
      .see(frame.shown)
      .see(frame.framesDrawn > 0);
    watch.see(output.format).see(output.writable).see(output.keepsPicture);
    watch
      .see(settings.bloom > 0)
      .see(settings.section === null)
      .see(frame.section === null);
    return watch.see(debugView).see(debugView?.version).changed();
  }

  ofPicture(frame: Frame, debugView: DebugView | undefined, tile: Vec4): PictureChange {
    const { scene, settings, gpuScene, camera } = frame;
    const cut = this.#cut;
    cut
      .see(gpuScene.structureVersion)
      .see(gpuScene.departures)
      .seeEach(gpuScene.origin)
      .see(camera.lens.type);
    cut.see(scene.environment).see(scene.skybox).seeEach(tile);
    cut.see(settings.toneMapping).see(settings.quality).see(settings.exposure);
    cut.see(settings.ink).see(settings.lineWidth).seeEach(settings.outlineColor);
    cut.see(frame.fallback.version).see(settings.interleaved);
    cut.see(debugView).see(debugView?.version).seeEach(frame.section);

    const move = this.#move;
    move.see(gpuScene.version).see(gpuScene.lights.version).see(settings.bloom);
    move.see(settings.fStop).see(settings.focusDistance);
    seeViewpoint(move, scene, camera);
    const moved = move.changed();
    return cut.changed() ? 'cut' : moved ? 'move' : null;
  }
}
