import {
  TaosAsset,
  TaosGroup,
  TaosLight,
  TaosMaterial,
  TaosMeasure,
  TaosNode,
  TaosPrimitive,
} from './elements.js';

const ELEMENTS = {
  'taos-group': TaosGroup,
  'taos-asset': TaosAsset,
  'taos-node': TaosNode,
  'taos-material': TaosMaterial,
  'taos-measure': TaosMeasure,
  'taos-light': TaosLight,
  'taos-primitive': TaosPrimitive,
};

/** Registers the child elements, unless another copy of the script has. */
export function defineChildElements(): void {
  for (const [tag, element] of Object.entries(ELEMENTS)) {
    if (!customElements.get(tag)) customElements.define(tag, element);
  }
}
