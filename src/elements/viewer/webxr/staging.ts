import { mat4 } from 'gl-matrix';
import type { XrEye } from '../../../render/backend.js';
import type { PerspectiveLens } from '../../../scene/camera.js';
import { THETA } from '../orbit.js';
import type { Viewer } from '../viewer.js';
import { Footprint } from './footprint.js';
import { Gestures } from './gestures.js';
import type { Input } from './input.js';
import { Placement } from './placement.js';
import type { RoomLight } from './room-light.js';

/** The shadow is what makes the content seem to touch the floor or the wall, so it is always there. */
const SHADOW_INTENSITY = 0.8;
/** In metres of the room. */
export const DEPTH_RANGE = { depthNear: 0.05, depthFar: 1000 };

/** Sets the element's scene and camera up for each frame in the room, and puts them back. */
export class Staging {
  /** Whether the content has found its surface. */
  placed = false;
  /** Whether the content moved in the last frame. */
  moved = false;

  readonly #viewer: Viewer;
  readonly #input: Input;
  readonly #light?: RoomLight;
  readonly #placement: Placement;
  readonly #gestures: Gestures;
  readonly #footprint = new Footprint();
  readonly #lens: PerspectiveLens = { type: 'perspective', fieldOfView: 1, near: 1, far: 2 };
  readonly #pageAngle: number;
  /** Undefined until the content has appeared. */
  #firstYaw?: number;
  /** Whether it has come to rest on its surface. */
  #landed = false;

  constructor(viewer: Viewer, input: Input, onWall: boolean, light?: RoomLight) {
    const { stage, camera } = (this.#viewer = viewer);
    this.#input = input;
    this.#light = light;
    this.#placement = new Placement(onWall);
    this.#gestures = new Gestures(this.#placement);
    this.#pageAngle = camera.turntable.angle;
    stage.scene.add(this.#footprint.node).shadowOnWall = onWall;
    if (light) stage.scene.add(light.node);
    this.#override();
  }

  /** Follows the room and the visitor's hands. Gives no eyes until there is content to see. */
  update(frame: XRFrame, pose: XRViewerPose, seconds: number): XrEye[] {
    const { stage, camera } = this.#viewer;
    const placement = this.#placement;
    const gestures = this.#gestures;
    if (this.#firstYaw === undefined && !stage.loaded) return [];
    camera.flush();
    placement.bounds = camera.framing.bounds;
    if (this.#firstYaw === undefined) {
      placement.floatBefore(pose.transform.matrix, camera.orbit.current[THETA] - this.#pageAngle);
      this.#firstYaw = placement.goal.yaw;
    }

    gestures.canScale = stage.values.arScale !== 'fixed';
    gestures.update(this.#input.pointers(frame, pose.views[0]));
    if (!this.placed && !gestures.active) this.#search(frame);
    this.moved = placement.ease(seconds);
    this.#landed ||= this.placed && !this.moved;

    const { position, yaw } = placement.current;
    const drop = position[1] - (gestures.floorBelow ?? position[1]);
    this.#footprint.follow(placement, gestures.active || (this.placed && !this.#landed), drop);
    // The environment and the fixed lights stay with the room while the content turns.
    camera.turntable.angle = this.#pageAngle + yaw - this.#firstYaw;
    this.#light?.update(frame, yaw);
    this.#override(drop);

    const eyes = pose.views.map((view) => ({
      view,
      worldMatrix: placement.eyeInScene(view.transform.matrix),
      projectionMatrix: placement.projectionInScene(view.projectionMatrix),
    }));
    this.#aimCamera(eyes[0]);
    return eyes;
  }

  restore(): void {
    const { stage, camera, environment } = this.#viewer;
    stage.scene.shadowOnWall = false;
    this.#footprint.node.remove();
    this.#light?.node.remove();
    camera.turntable.angle = this.#pageAngle;
    camera.turntable.rest();
    environment.overrides = {};
    environment.apply();
  }

  /** A device that cannot find surfaces leaves the content where it appeared. */
  #search(frame: XRFrame): void {
    const input = this.#input;
    const surface = input.surfaceAhead(frame);
    if (surface && this.#placement.accepts(surface)) {
      this.#placement.land(surface);
      input.endSearch();
    }
    this.placed = !input.searching;
  }

  #override(drop = 0): void {
    const { environment, features } = this.#viewer;
    const baked = features.running.bakedShadows?.sheets.some(({ visible }) => visible);
    // The floor's height is known only to a centimetre or so.
    const standing = this.#landed && drop < 0.02;
    environment.overrides = {
      skybox: null,
      shadowIntensity: standing && !baked ? SHADOW_INTENSITY : 0,
      ...(this.#light?.estimated && { environment: null }),
    };
    environment.apply();
  }

  /** Hotspots and picking look through the stage's camera. */
  #aimCamera({ worldMatrix, projectionMatrix }: XrEye): void {
    const { camera } = this.#viewer.stage;
    const { scale } = this.#placement.current;
    mat4.getTranslation(camera.position, worldMatrix);
    mat4.getRotation(camera.rotation, worldMatrix);
    camera.lens = Object.assign(this.#lens, {
      fieldOfView: 2 * Math.atan(1 / projectionMatrix[5]),
      near: DEPTH_RANGE.depthNear / scale,
      far: DEPTH_RANGE.depthFar / scale,
    });
    camera.invalidate();
  }
}
