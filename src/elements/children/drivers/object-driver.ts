import { TRANSFORM_ATTRIBUTES, type GROUP_ATTRIBUTES } from '../attribute-tables.js';
import { Driver, touches, type Given } from './driver.js';
import { addPointerTarget } from './pointer-events.js';
import { isFramed, reframeAfterMove } from './reframing.js';
import { ORIGIN, UNIT_SCALE, givenRotation } from './transform.js';

/** Drives an element that has a node of its own among the framed content. */
export class ObjectDriver<Table extends typeof GROUP_ATTRIBUTES> extends Driver<Table> {
  constructor(...parameters: ConstructorParameters<typeof Driver<Table>>) {
    super(...parameters);
    addPointerTarget(this.stage, this.node, this.element);
  }

  update(changed: Set<string>): void {
    const { node, stage } = this;
    const given = this.given as Given<typeof GROUP_ATTRIBUTES>;
    node.visible = !given.hidden;
    node.outlined = !!given.outline;
    node.framed = !given.noFrame;
    if (changed.has('noFrame') || (changed.has('parent') && node.framed)) stage.reframe();
    if (touches(changed, TRANSFORM_ATTRIBUTES)) {
      node.setPosition(given.position ?? ORIGIN);
      node.setRotation(givenRotation(given, node.position) ?? [0, 0, 0, 1]);
      node.setScale(given.scale ?? UNIT_SCALE);
      if (!changed.has('parent')) reframeAfterMove(stage, node);
    }
  }

  override dispose(): void {
    if (isFramed(this.node)) this.stage.reframe();
    super.dispose();
  }
}
