import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../base/vectors.js';
import { pick, type Hit } from '../../../scene/picking.js';
import { isSolid } from '../../content/view-rays.js';
import type { Stage } from '../../stage.js';

/** In metres. The other lengths are those of someone this tall, and grow with the eye's height. */
export const EYE_HEIGHT = 1.6;
const RADIUS = 0.25;
const HIGHEST_STEP = 0.35;
const DEEPEST_STEP = 0.7;
/** Walls are felt for from here up, which clears two steps of a steep stair. */
const KNEE = 0.48;
const STRIDE = 0.1;
/** The least upward part of a floor's normal. */
export const LEVEL = 0.7;
/** Radians to either side in which walls are felt for too. */
const FEELERS = [0, 0.9, -0.9];

const UP: Vec3 = [0, 1, 0];
const DOWN: Vec3 = [0, -1, 0];

export function cast(stage: Stage, origin: Vec3, direction: Vec3, maxDistance: number): Hit | null {
  const { section } = stage.settings;
  return pick(
    stage.scene,
    { origin, direction },
    { maxDistance, section, accept: (node) => isSolid(stage, node) },
  );
}

/** Someone who stands on what is drawn, climbs its steps and is stopped by its walls. */
export class Body {
  /** The eye's height, in those of a person. */
  readonly scale: number;

  readonly #stage: Stage;
  /** Without a floor at the start, the eye stays level until it finds one. */
  #grounded: boolean;

  /** `usualHeight` applies if there is no floor below the eye. */
  constructor(
    stage: Stage,
    readonly eye: Vec3,
    usualHeight: number,
  ) {
    this.#stage = stage;
    const floor = cast(stage, eye, DOWN, Infinity);
    this.#grounded = !!floor?.distance;
    this.scale = (floor?.distance || usualHeight) / EYE_HEIGHT;
  }

  /** Walks as far along a level `path` as it can, sliding along walls. Returns how far that was. */
  move(path: Vec3): number {
    const start: Vec3 = [...this.eye];
    const strides = Math.ceil(vec3.length(path) / (STRIDE * this.scale));
    for (let i = 0; i < strides; i++) {
      if (!this.#stride(vec3.scale([0, 0, 0], path, 1 / strides) as Vec3)) break;
    }
    return Math.hypot(this.eye[0] - start[0], this.eye[2] - start[2]);
  }

  #stride(path: Vec3): boolean {
    const wall = this.#wallAcross(path);
    if (wall) {
      const away = vec3.normalize([0, 0, 0], [wall.normal[0], 0, wall.normal[2]]);
      vec3.scaleAndAdd(path, path, away, -vec3.dot(path, away));
      if (vec3.length(path) < 1e-4 * this.scale || this.#wallAcross(path)) return false;
    }
    const next = vec3.add([0, 0, 0], this.eye, path) as Vec3;
    const front = vec3.scaleAndAdd(
      [0, 0, 0],
      next,
      path,
      (RADIUS * this.scale) / 2 / vec3.length(path),
    ) as Vec3;
    // Such as a table's top, which lies between the level rays.
    if (this.#cast(front, KNEE, UP, EYE_HEIGHT - KNEE)) return false;
    // The second ray carries it over a crack.
    const floor = this.#floorAt(next) ?? this.#floorAt(front);
    if (!floor && this.#grounded) return false;
    if (floor) {
      const height = floor.point[1] + EYE_HEIGHT * this.scale;
      if (height - next[1] > HIGHEST_STEP * this.scale) return false;
      next[1] = height;
      this.#grounded = true;
    }
    vec3.copy(this.eye, next);
    return true;
  }

  #floorAt(eye: Vec3): Hit | null {
    return this.#cast(eye, KNEE, DOWN, KNEE + DEEPEST_STEP);
  }

  /** The nearest wall that the path runs into. */
  #wallAcross(path: Vec3): Hit | undefined {
    const reach = RADIUS + vec3.length(path) / this.scale;
    const ahead = vec3.normalize([0, 0, 0], path);
    return FEELERS.map((angle) => vec3.rotateY([0, 0, 0], ahead, [0, 0, 0], angle) as Vec3)
      .flatMap((direction) =>
        [KNEE, 1, EYE_HEIGHT].flatMap(
          (height) => this.#cast(this.eye, height, direction, reach) ?? [],
        ),
      )
      .filter(({ normal }) => normal[1] < LEVEL && vec3.dot(normal, ahead) < -1e-3)
      .sort((a, b) => a.distance - b.distance)[0];
  }

  /** From `height` above the feet of someone whose eye is at `eye`. */
  #cast([x, y, z]: Vec3, height: number, direction: Vec3, reach: number): Hit | null {
    const origin: Vec3 = [x, y + (height - EYE_HEIGHT) * this.scale, z];
    return cast(this.#stage, origin, direction, reach * this.scale);
  }
}
