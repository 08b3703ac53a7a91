import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../base/vectors.js';
import { createLight } from '../../../scene/light.js';
import { SceneNode } from '../../../scene/node.js';
import type { Panorama } from '../../../scene/scene.js';
import { ORIGIN } from './placement.js';

/** The parts of the WebXR Lighting Estimation API that are used. */
interface LightProbe {
  probeSpace: XRSpace;
}

interface LightEstimate {
  sphericalHarmonicsCoefficients: Float32Array;
  /** Towards the light. */
  primaryLightDirection: DOMPointReadOnly;
  primaryLightIntensity: DOMPointReadOnly;
}

type ProbingSession = XRSession & { requestLightProbe?(): Promise<LightProbe> };
type ProbingFrame = XRFrame & { getLightEstimate(probe: LightProbe): LightEstimate | null };

const PANORAMA_WIDTH = 64;
/** Each new panorama has to be filtered, so one is made at most this often. */
const REFRESH_MILLISECONDS = 1000;

/** The real spherical harmonics of bands 0 to 2, in WebXR's order. */
function harmonicsAt(x: number, y: number, z: number): number[] {
  const linear = Math.sqrt(3 / (4 * Math.PI));
  const mixed = Math.sqrt(15 / (4 * Math.PI));
  return [
    Math.sqrt(1 / (4 * Math.PI)),
    linear * y,
    linear * z,
    linear * x,
    mixed * x * y,
    mixed * y * z,
    Math.sqrt(5 / (16 * Math.PI)) * (3 * z * z - 1),
    mixed * x * z,
    (mixed / 2) * (x * x - y * y),
  ];
}

/** The radiance that nine RGB coefficients stand for. */
export function panoramaOfHarmonics(coefficients: ArrayLike<number>): Panorama {
  const width = PANORAMA_WIDTH;
  const height = width / 2;
  const data = new Float32Array(4 * width * height).fill(1);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const around = (((pixel % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const down = ((Math.floor(pixel / width) + 0.5) / height) * Math.PI;
    const ring = Math.sin(down);
    const basis = harmonicsAt(ring * Math.cos(around), Math.cos(down), ring * Math.sin(around));
    for (let channel = 0; channel < 3; channel++) {
      const sum = basis.reduce((total, term, i) => total + term * coefficients[3 * i + channel], 0);
      data[4 * pixel + channel] = sum > 0 ? sum : 0;
    }
  }
  return { width, height, data };
}

/** The device's estimate of the light in the room: a panorama, and the strongest lamp. */
export class RoomLight {
  readonly node = new SceneNode('room light');
  /** Undefined until there is an estimate. */
  panorama?: Panorama;
  /** How the panorama has to be turned in the scene. */
  rotation = 0;

  readonly #light = createLight({ intensity: 0 });
  readonly #room: XRSpace;
  #probe?: LightProbe;
  #coefficients: number[] = [];
  #refreshed = -Infinity;

  constructor(session: ProbingSession, room: XRSpace) {
    this.#room = room;
    this.node.light = this.#light;
    // Without a probe, the page's own environment stays.
    session.requestLightProbe?.().then(
      (probe) => (this.#probe = probe),
      () => {},
    );
  }

  /** `yaw` is the content's turn in the room. */
  update(frame: XRFrame, now: number, yaw: number): void {
    const probe = this.#probe;
    const estimate = probe && (frame as ProbingFrame).getLightEstimate(probe);
    if (!estimate) return;
    const pose = frame.getPose(probe.probeSpace, this.#room)?.transform.matrix;
    this.rotation = (pose ? Math.atan2(pose[8], pose[10]) : 0) - yaw;

    const { primaryLightDirection: from, primaryLightIntensity: color } = estimate;
    const travel: Vec3 = [-from.x, -from.y, -from.z];
    this.node.lookAt(vec3.rotateY(travel, travel, ORIGIN, this.rotation) as Vec3);
    Object.assign(this.#light, { color: [color.x, color.y, color.z], intensity: 1 });

    if (now - this.#refreshed < REFRESH_MILLISECONDS) return;
    const coefficients = estimate.sphericalHarmonicsCoefficients;
    if (coefficients.every((value, i) => value === this.#coefficients[i])) return;
    this.#refreshed = now;
    this.#coefficients = [...coefficients];
    this.panorama = panoramaOfHarmonics(coefficients);
  }
}
