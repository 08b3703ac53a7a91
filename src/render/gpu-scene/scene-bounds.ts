import {
  type Bounds,
  clearBounds,
  emptyBounds,
  includeBounds,
  isEmpty,
} from '../../geometry/bounds.js';
import type { Block, Draw, Instance, Summary } from './draw.js';

const BLOCK_LENGTH = 128;

export function emptySummary(): Summary {
  return {
    bounds: emptyBounds(),
    framedBounds: emptyBounds(),
    hasOutlines: false,
    hasGhosts: false,
    hasUnframed: false,
    stale: true,
  };
}

/** Call when an instance that has a draw has changed. */
export function markStale({ draw, block }: Instance): void {
  draw!.stale = block!.stale = true;
}

/** Call when an instance has got its draw. */
export function enterBlock(instance: Instance): void {
  const { blocks } = instance.draw!;
  let at = blocks.length - 1;
  while (at >= 0 && blocks[at].instances.length === BLOCK_LENGTH) at--;
  if (at < 0) at = blocks.push({ instances: [], ...emptySummary() }) - 1;
  (instance.block = blocks[at]).instances.push(instance);
  markStale(instance);
}

/** Call before an instance loses its draw. */
export function leaveBlock(instance: Instance): void {
  const { instances } = instance.block!;
  instances[instances.indexOf(instance)] = instances.at(-1)!;
  instances.pop();
  markStale(instance);
  instance.block = undefined;
}

function clear(sum: Summary): void {
  clearBounds(sum.bounds);
  clearBounds(sum.framedBounds);
  sum.hasOutlines = sum.hasGhosts = sum.hasUnframed = sum.stale = false;
}

function sumBlock(block: Block): void {
  clear(block);
  for (const { bounds, node } of block.instances) {
    includeBounds(block.bounds, bounds);
    if (node.worldFramed) includeBounds(block.framedBounds, bounds);
    else block.hasUnframed ||= node.worldVisible;
    block.hasOutlines ||= node.worldOutlined;
    block.hasGhosts ||= node.worldGhosted;
  }
}

/** `refresh` is for the parts that are stale. */
function sumUp<Part extends Summary>(
  sum: Summary,
  parts: Part[],
  refresh: (part: Part) => void,
): void {
  clear(sum);
  for (const part of parts) {
    if (part.stale) refresh(part);
    includeBounds(sum.bounds, part.bounds);
    includeBounds(sum.framedBounds, part.framedBounds);
    sum.hasOutlines ||= part.hasOutlines;
    sum.hasGhosts ||= part.hasGhosts;
    sum.hasUnframed ||= part.hasUnframed;
  }
}

function sumDraw(draw: Draw): void {
  sumUp(draw, draw.blocks, sumBlock);
}

/** What a scene's draws add up to. */
export class SceneBounds implements Summary {
  readonly bounds = emptyBounds();
  readonly framedBounds = emptyBounds();
  hasOutlines = false;
  hasGhosts = false;
  hasUnframed = false;
  stale = false;

  /** The framed part, or all that is visible if nothing is framed. */
  get subjectBounds(): Bounds {
    return isEmpty(this.framedBounds) ? this.bounds : this.framedBounds;
  }

  protected gatherBounds(draws: Draw[]): void {
    sumUp(this, draws, sumDraw);
  }
}
