import {
  GreaterDepth,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  LessEqualDepth,
  Object3D,
} from 'three';
import vertexShader from '../../../../shaders/webgl/strokes-vertex.glsl';
import fragmentShader from '../../../../shaders/webgl/strokes.glsl';
import { Watch } from '../../../base/watch.js';
import { type ComposeLines, DebugLines, STROKE_SIZE } from '../../debug/debug-lines.js';
import type { Effect, Frame } from '../effect.js';
import { ORDER } from '../order.js';
import { flatGeometry, OVER, Screen } from '../screen.js';

const CORNERS = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0];

/** Smooth lines over the shaded scene. */
export class LinesView implements Effect {
  readonly object = new Object3D();
  bytes = 0;
  readonly #geometry = new InstancedBufferGeometry();
  readonly #layers: Screen[] = [];
  readonly #changes = new Watch();

  constructor(private readonly compose: ComposeLines) {
    this.#geometry.setAttribute('position', flatGeometry(CORNERS).attributes.position);
    // All rims go under all ink, so that strokes join without seams.
    for (const isRim of [true, false]) {
      for (const isHidden of [true, false]) {
        const depth = { depthTest: true, depthFunc: isHidden ? GreaterDepth : LessEqualDepth };
        const layer = new Screen(
          { vertexShader, fragmentShader, transparent: true, ...OVER, ...depth },
          this.#geometry,
        );
        layer.renderOrder = ORDER.debug;
        this.#layers.push(layer.set({ isRim, isHidden }));
      }
    }
    this.object.add(...this.#layers);
  }

  prepare({ scene, mirror, lights, width, height }: Frame): void {
    for (const layer of this.#layers) layer.set({ size: [width, height] });
    const { origin, framedBounds, shading } = mirror;
    if (!this.#changes.see(scene.poseVersion).see(mirror.version).see(lights.version).changed())
      return;
    const lines = new DebugLines(origin);
    this.compose(lines, { scene, framedBounds, lightNodes: lights.nodes, warn: shading.warn });
    const strokes = new InstancedInterleavedBuffer(Float32Array.from(lines.strokes), STROKE_SIZE);
    this.#geometry.dispose();
    ['start', 'end', 'ink'].forEach((name, i) =>
      this.#geometry.setAttribute(name, new InterleavedBufferAttribute(strokes, 4, 4 * i)),
    );
    this.#geometry.instanceCount = strokes.count;
    this.object.visible = strokes.count > 0;
    this.bytes = strokes.array.byteLength;
  }

  destroy(): void {
    for (const layer of this.#layers) layer.destroy();
  }
}
