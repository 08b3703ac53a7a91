import type { Quat, Vec3, Vec4 } from '../../../base/vectors.js';
import { createLight } from '../../../scene/light.js';
import type { Stage } from '../../stage.js';
import { rotationOfAngles, rotationToward } from '../../values/rotations.js';
import { LIGHT_ATTRIBUTES } from '../attribute-tables.js';
import { Driver } from './driver.js';
import { ORIGIN, UNIT_SCALE } from './transform.js';

/** Above and in front, 3 m away, so that it shows the three faces of a box in different shades. */
const KEY_POSITION: Readonly<Vec3> = [1, 2, 2];
const UP: Readonly<Vec3> = [0, 1, 0];
const DEFAULT_LUX = 2;
/** A little over `DEFAULT_LUX` at the key position's distance. */
const DEFAULT_CANDELA = 25;

const rgbOf = ([red, green, blue]: Vec4): Vec3 => [red, green, blue];

export default class LightDriver extends Driver<typeof LIGHT_ATTRIBUTES> {
  constructor(element: HTMLElement, stage: Stage) {
    super(element, stage, LIGHT_ATTRIBUTES);
    this.node.light = createLight();
  }

  override attach(parent: Driver | undefined): void {
    this.parent = parent;
    (parent?.node ?? this.stage.surroundings).add(this.node);
  }

  update(): void {
    const { given, node } = this;
    const light = node.light!;
    light.type = given.type ?? LIGHT_ATTRIBUTES.type.initial;
    const isLocal = light.type === 'point' || light.type === 'spot';
    light.color = rgbOf(given.color ?? LIGHT_ATTRIBUTES.color.initial);
    light.groundColor = rgbOf(given.groundColor ?? LIGHT_ATTRIBUTES.groundColor.initial);
    light.intensity = given.intensity ?? (isLocal ? DEFAULT_CANDELA : DEFAULT_LUX);
    // As in three.js and A-Frame, a range of 0 is no limit.
    light.range = given.range || Infinity;
    light.outerAngle = given.outerAngle ?? LIGHT_ATTRIBUTES.outerAngle.initial;
    light.innerAngle = Math.min(given.innerAngle ?? 0, light.outerAngle);
    light.shadow = !!given.shadow;

    node.visible = !given.hidden;
    // A lamp inside another element sits on that element, as it would in a file.
    node.setPosition(given.position ?? (isLocal && this.parent ? ORIGIN : KEY_POSITION));
    node.setRotation(this.#aim());
    node.setScale(given.scale ?? UNIT_SCALE);
  }

  /** Light travels along -Z, so +Z points back at where it comes from. */
  #aim(): Quat {
    const { lookAt, direction, rotation, type } = this.given;
    const { position } = this.node;
    if (lookAt) return rotationToward(lookAt, position);
    if (direction) return rotationToward(direction, ORIGIN);
    if (rotation) return rotationOfAngles(rotation);
    if (type === 'point' || type === 'ambient') return [0, 0, 0, 1];
    return rotationToward(ORIGIN, type === 'hemisphere' ? UP : position);
  }
}
