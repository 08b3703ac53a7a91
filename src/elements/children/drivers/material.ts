import { updateMaterial, type Material } from '../../../scene/material.js';
import type { Model } from '../../../scene/model.js';
import type { Stage } from '../../stage.js';
import { MATERIAL_ATTRIBUTES } from '../attribute-tables.js';
import type { Driver } from './driver.js';
import { OverridingDriver } from './model-scope.js';
import type { Assign } from './overrides.js';
import { forgetMaps, writeSurface } from './surface.js';

export default class MaterialDriver extends OverridingDriver<typeof MATERIAL_ATTRIBUTES, Material> {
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
  }

  override dispose(): void {
    super.dispose();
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
    return materials;
  }
}
