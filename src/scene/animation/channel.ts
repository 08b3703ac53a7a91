import { doubles } from '../../base/vectors.js';
import { updateMaterial } from '../material.js';
import type { TrackTarget } from '../model-data.js';
import { placeAtRest, type Model } from '../model.js';
import { SceneNode } from '../node.js';

type Value = number | number[];

/** One animated property of one model, other than a transform. Any number of clips may drive it. */
export class Channel {
  /** The pose that last wrote to this channel, and the weight that it has had in that pose. */
  pose = 0;
  weight = 0;

  constructor(
    readonly type: 'numbers' | 'switch',
    /** `write` hands it to its owner. */
    readonly value: number[],
    readonly rest: readonly number[],
    readonly node: SceneNode | undefined,
    private readonly write: (value: number[]) => void,
  ) {}

  commit(): void {
    this.write(this.value);
    this.node?.invalidate();
  }
}

/** The owner is looked up at each write, and gets the channel's array: others may replace either. */
function propertyChannel(
  rest: object | undefined,
  property: string,
  ownerOf: () => object | undefined,
): Channel | undefined {
  const initial = (rest as Record<string, Value | undefined> | undefined)?.[property];
  if (initial === undefined) return;
  const values = typeof initial === 'number' ? [initial] : initial;
  return new Channel('numbers', doubles([...values]), doubles([...values]), undefined, (value) => {
    const owner = ownerOf() as Record<string, Value> | undefined;
    if (owner) owner[property] = typeof initial === 'number' ? value[0] : value;
  });
}

function nodeChannel(
  model: Model,
  target: TrackTarget & { kind: 'node' | 'morphWeight' },
): Channel | undefined {
  const node = model.nodes[target.index];
  const data = model.data.nodes[target.index];
  const atRest = (): SceneNode => placeAtRest(new SceneNode(), data, model.data);
  if (target.kind === 'morphWeight') {
    const { morphTarget } = target;
    const rest = atRest().morphWeights[morphTarget] ?? 0;
    return new Channel('numbers', doubles([rest]), doubles([rest]), node, (value) => {
      if (morphTarget < node.morphWeights.length) node.morphWeights[morphTarget] = value[0];
    });
  }
  const { property } = target;
  if (property === 'visible') {
    return new Channel('switch', [1], [+!data.hidden], undefined, (value) => {
      node.visible = value[0] !== 0;
    });
  }
  const rest = atRest().morphWeights;
  if (property !== 'morphWeights' || rest.length === 0) return;
  return new Channel('numbers', doubles([...rest]), doubles(rest), node, (value) => {
    node.morphWeights = value;
  });
}

/** Gives nothing if the target lacks the property, as a perspective lens lacks a height. */
export function createChannel(model: Model, target: TrackTarget): Channel | undefined {
  const { data } = model;
  const { index } = target;
  switch (target.kind) {
    case 'node':
    case 'morphWeight':
      return nodeChannel(model, target);
    case 'light':
      return propertyChannel(data.lights[index], target.property, () => model.lights[index]);
    case 'camera':
      return propertyChannel(data.cameras[index].lens, target.property, () => model.lenses[index]);
    case 'material':
      return propertyChannel(data.materials[index], target.property, () => {
        updateMaterial(model.materials[index]);
        return model.materials[index];
      });
    case 'texture':
      return propertyChannel(data.materials[index].textures[target.slot], target.property, () => {
        updateMaterial(model.materials[index]);
        return model.materials[index].textures[target.slot];
      });
  }
}

/** Names a target's property, whichever node, material, light or camera it is on. */
export function propertyKeyOf(target: TrackTarget): string {
  if (target.kind === 'node') return target.property;
  if (target.kind === 'morphWeight') return `weight ${target.morphTarget}`;
  return `${target.kind === 'texture' ? `${target.slot} texture` : target.kind} ${target.property}`;
}
