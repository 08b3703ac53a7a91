import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../base/vectors.js';
import { createLight, type Light, type LightType } from '../../../scene/light.js';
import { SceneNode } from '../../../scene/node.js';
import { headingOf } from './placement.js';

/** The parts of the WebXR Lighting Estimation API that are used. */
interface LightProbe {
  probeSpace: XRSpace;
}

interface LightEstimate {
  /** The radiance as nine RGB triples: a constant, then the terms in y, z and x, then band 2. */
  sphericalHarmonicsCoefficients: Float32Array;
  /** Towards the light. */
  primaryLightDirection: DOMPointReadOnly;
  primaryLightIntensity: DOMPointReadOnly;
}

type ProbingSession = XRSession & { requestLightProbe?(): Promise<LightProbe> };
type ProbingFrame = XRFrame & { getLightEstimate(probe: LightProbe): LightEstimate | null };

/** The irradiance for a coefficient of 1 in bands 0 and 1 (Ramamoorthi and Hanrahan, 2001). */
const EVEN = Math.PI * Math.sqrt(1 / (4 * Math.PI));
const SLOPED = ((2 * Math.PI) / 3) * Math.sqrt(3 / (4 * Math.PI));

const lightNode = (type: LightType): SceneNode =>
  Object.assign(new SceneNode('room light'), { light: createLight({ type, intensity: 0 }) });

function shine(node: SceneNode, from: Vec3, values: Partial<Light>): void {
  node.lookAt(vec3.negate(from, from) as Vec3);
  Object.assign(node.light!, values, { intensity: 1 });
}

/**
 * The device's estimate of the room's light, as lights: unlike a panorama, they need no filtering
 * and so can change in every frame. Bands 0 and 1 of a colour channel are one hemisphere light.
 */
export class RoomLight {
  readonly node = new SceneNode('room lights');
  /** Whether there has been an estimate. Without one, the page's own environment stays. */
  estimated = false;

  readonly #lamp = lightNode('directional');
  readonly #channels = [0, 1, 2].map(() => lightNode('hemisphere'));
  readonly #room: XRSpace;
  #probe?: LightProbe;

  constructor(session: ProbingSession, room: XRSpace) {
    this.#room = room;
    for (const node of [this.#lamp, ...this.#channels]) this.node.add(node);
    session.requestLightProbe?.().then(
      (probe) => (this.#probe = probe),
      () => {},
    );
  }

  /** `yaw` is the content's turn in the room. */
  update(frame: XRFrame, yaw: number): void {
    const probe = this.#probe;
    if (!probe) return;
    const pose = frame.getPose(probe.probeSpace, this.#room)?.transform.matrix;
    const turn = (pose ? headingOf([pose[8], 0, pose[10]]) : 0) - yaw;
    this.node.setRotation([0, Math.sin(turn / 2), 0, Math.cos(turn / 2)]);
    const estimate = (frame as ProbingFrame).getLightEstimate(probe);
    if (estimate) this.#follow(estimate);
  }

  #follow(estimate: LightEstimate): void {
    const { primaryLightDirection: from, primaryLightIntensity: lamp } = estimate;
    this.estimated = true;
    shine(this.#lamp, [from.x, from.y, from.z], { color: [lamp.x, lamp.y, lamp.z] });
    this.#channels.forEach((node, channel) => {
      const term = (index: number): number =>
        estimate.sphericalHarmonicsCoefficients[3 * index + channel];
      const brightest: Vec3 = [term(3), term(1), term(2)];
      const mean = Math.max(EVEN * term(0), 0);
      // The dark side must not take light away.
      const slope = Math.min(SLOPED * vec3.length(brightest), mean);
      const alone = (value: number): Vec3 =>
        [0, 1, 2].map((i) => (i === channel ? value : 0)) as Vec3;
      shine(node, brightest, { color: alone(mean + slope), groundColor: alone(mean - slope) });
    });
  }
}
