import { entryOf } from '../../../base/maps.js';
import { updateMaterial, type Material } from '../../../scene/material.js';
import type { Model } from '../../../scene/model.js';
import { coatsOfNodes, type Coat } from '../../parts/coats.js';
import type { Stage } from '../../stage.js';
import { MATERIAL_ATTRIBUTES } from '../attribute-tables.js';
import type { Driver } from './driver.js';
import { byPrecedence, OverridingDriver } from './model-scope.js';
import { assigner, type Assign } from './overrides.js';
import { forgetMaps, writeSurface } from './surface.js';

export default class MaterialDriver extends OverridingDriver<typeof MATERIAL_ATTRIBUTES, Material> {
  /** Inside a `<taos-node>`: what it does to that element's parts, and the list that has it. */
  #coat?: Coat;
  #coats?: Coat[];

  constructor(element: HTMLElement, stage: Stage) {
    super(element, stage, MATERIAL_ATTRIBUTES);
  }

  /** It has no transform, but an unclosed tag makes its siblings its children. */
  override attach(parent: Driver | undefined): void {
    super.attach(parent);
    (parent?.node ?? this.stage.content).add(this.node);
  }

  override update(changed: Set<string>): void {
    forgetMaps(this.given, changed);
    super.update(changed);
    this.#removeCoat();
    if (this.#owner) this.#addCoat(this.#owner);
  }

  override dispose(): void {
    super.dispose();
    this.#removeCoat();
    this.node.remove();
  }

  writeTo(material: Material, assign: Assign): void {
    writeSurface(this.given, material, assign, this.stage);
  }

  announce(material: Material): void {
    updateMaterial(material);
  }

  protected findTargets(model: Model): Material[] {
    const { name } = this.given;
    const materials = model.materials.filter((material) => !name || material.name === name);
    if (name && materials.length === 0) this.warnOf('name', 'The model has no such material.');
    return this.#owner ? [] : materials;
  }

  /** The nearest `<taos-node>` above it, unless an asset comes first. */
  get #owner(): Driver | undefined {
    let owner = this.parent;
    while (owner && !owner.ownScope && owner.element.localName !== 'taos-node')
      owner = owner.parent;
    return owner?.ownScope ? undefined : owner;
  }

  #addCoat({ node }: Driver): void {
    this.#coat = {
      element: this.element,
      name: this.given.name,
      apply: (material) => this.writeTo(material, assigner(material)),
    };
    this.#coats = entryOf(coatsOfNodes, node, () => []);
    this.#coats.push(this.#coat);
    this.#coats.sort(byPrecedence);
    this.stage.restyle('looks');
  }

  #removeCoat(): void {
    if (!this.#coats) return;
    this.#coats.splice(this.#coats.indexOf(this.#coat!), 1);
    this.#coats = undefined;
    this.stage.restyle('looks');
  }
}
