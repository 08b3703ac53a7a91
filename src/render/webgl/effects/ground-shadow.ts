import {
  CustomBlending,
  DoubleSide,
  DstColorFactor,
  Matrix4,
  MaxEquation,
  OneFactor,
  OneMinusSrcAlphaFactor,
} from 'three';
import blurShader from '../../../../shaders/webgl/ground-blur.glsl';
import fragmentShader from '../../../../shaders/webgl/ground-shadow.glsl';
import vertexShader from '../../../../shaders/webgl/ground-vertex.glsl';
import { Watch } from '../../../base/watch.js';
import {
  type Bounds,
  emptyBounds,
  includeTransformed,
  isEmpty,
  sizeOf,
} from '../../../geometry/bounds.js';
import { SceneNode } from '../../../scene/node.js';
import type { Scene } from '../../../scene/scene.js';
import { type ContactShadow, contactShadowUnder, shadowStrength } from '../../lighting/ground.js';
import type { Effect, Frame } from '../effect.js';
import { ORDER } from '../order.js';
import { Eye } from '../eye.js';
import type { Role } from '../materials.js';
import { painting } from '../shader-edits.js';
import { flatGeometry, Screen, Target } from '../screen.js';

/** Seen from under the ground: the nearer a surface, the darker its shadow. */
const CASTER: Role = {
  name: 'ground caster',
  adjust: (material) =>
    material.setValues({
      side: DoubleSide,
      forceSinglePass: true,
      blending: CustomBlending,
      blendEquation: MaxEquation,
    }),
  edit: painting('vec4((1.0 - gl_FragCoord.z) * gl_FragColor.a)'),
};

const UNIT_SQUARE = [0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1];

/** A quarter turn about X, which stands the ground up behind the content, and its inverse. */
const TO_WALL = [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1];
const FROM_WALL = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1];

function turned(box: Bounds, matrix: number[]): Bounds {
  const bounds = emptyBounds();
  includeTransformed(bounds, box, matrix);
  return bounds;
}

function contactShadowBehind(bounds: Bounds, scene: Scene, deformed: boolean): ContactShadow {
  const shadow = contactShadowUnder(turned(bounds, FROM_WALL), scene, deformed);
  new SceneNode().setMatrix(TO_WALL).add(shadow.camera).update();
  return { ...shadow, area: turned(shadow.area, TO_WALL) };
}

/** A soft contact shadow on an invisible floor under the content. */
export default class GroundShadow implements Effect {
  readonly object = new Screen(
    {
      vertexShader,
      fragmentShader,
      depthTest: true,
      depthWrite: false,
      blending: CustomBlending,
      blendSrc: DstColorFactor,
      blendSrcAlpha: OneFactor,
      blendDstAlpha: OneMinusSrcAlphaFactor,
    },
    flatGeometry(UNIT_SQUARE),
  );
  readonly #blur = new Screen({ fragmentShader: blurShader });
  readonly #maps = [new Target(), new Target()];
  readonly #fromBelow = new Eye();
  readonly #watch = new Watch();
  #layout?: ContactShadow;
  #stale = true;

  constructor() {
    // It is not `transparent`, so that it shows through glass, and follows the skybox instead.
    this.object.renderOrder = ORDER.ground;
  }

  get bounds(): Bounds | undefined {
    return this.#layout?.area;
  }

  get bytes(): number {
    return 2 * this.#maps[0].bytes;
  }

  sync({ scene, mirror, settings }: Frame): void {
    const bounds = scene.groundBounds ?? mirror.framedBounds;
    const watch = this.#watch
      .see(mirror.version)
      .see(scene.shadowSoftness)
      .see(scene.shadowOnWall)
      .seeEach(settings.section);
    if (!watch.seeEach(bounds.min).seeEach(bounds.max).changed()) return;
    const deformed = mirror.drawables.some(({ skin, mesh }) => skin ?? mesh.morphTargets?.length);
    const layOut = scene.shadowOnWall ? contactShadowBehind : contactShadowUnder;
    this.#layout = isEmpty(bounds) ? undefined : layOut(bounds, scene, deformed);
    this.object.visible = this.#stale = Boolean(this.#layout);
  }

  prepare(frame: Frame): void {
    if (!this.#layout) return;
    if (this.#stale) this.#cast(frame, this.#layout);
    const { area } = this.#layout;
    const { origin, hasUnframed } = frame.mirror;
    const [side] = sizeOf(area);
    const [x, y, z] = area.min.map((value, axis) => value - origin[axis]);
    const matrix = this.object.matrixWorld.makeScale(side, side, side);
    if (!frame.scene.shadowOnWall) matrix.setPosition(x, y, z);
    else matrix.multiply(new Matrix4().fromArray(TO_WALL)).setPosition(x, y + side, z);
    // At the same height, it lies over a floor but under the content's own flat base.
    const lift = (hasUnframed ? 1 : -1) / frame.height;
    this.object.set({ shadow: this.#maps[0].texture, lift, ...shadowStrength(frame.scene, false) });
  }

  destroy(): void {
    for (const map of this.#maps) map.dispose();
    this.object.destroy();
    this.#blur.destroy();
  }

  #cast(frame: Frame, { size, camera }: ContactShadow): void {
    const { mirror } = frame;
    const [shadow, scratch] = this.#maps;
    this.#stale = false;
    this.#fromBelow.follow(camera, mirror.origin, 1);
    scratch.setSize(size, size);
    shadow.bind(frame, size, size);
    mirror.drawAs(
      CASTER,
      this.#fromBelow,
      ({ material, node }) => material.hasFaces && node.worldFramed,
    );
    this.#blur.set({ source: shadow.texture, stride: [1 / size, 0] }).drawTo(frame, scratch);
    this.#blur.set({ source: scratch.texture, stride: [0, 1 / size] }).drawTo(frame, shadow);
  }
}
