import { createMaterial } from '../../scene/material.js';
import type { Model } from '../../scene/model.js';
import type { Stage } from '../stage.js';
import { warnOfArgument } from './arguments.js';
import { ModelMaterial } from './model-material.js';
import { apiMaterials, modelNodeOf, type ModelNode } from './model-node.js';
import { addToVariant, partsOpenTo, removeVariant } from './variants.js';

const apis = new WeakMap<Model, ModelApi>();

export function modelApiOf(stage: Stage, model: Model | undefined): ModelApi | undefined {
  if (model?.data.draft) return undefined;
  if (model && !apis.has(model)) apis.set(model, new ModelApi(stage, model));
  return model && apis.get(model);
}

/** A loaded model's materials, variants and nodes. Changes affect only the element that shows it. */
export class ModelApi {
  /** In the file's order, whether the present variant uses them or not. */
  readonly materials: ModelMaterial[];
  readonly #stage: Stage;
  readonly #model: Model;
  #nodes?: ModelNode[];
  #metadata?: Record<string, unknown>;

  constructor(stage: Stage, model: Model) {
    this.#stage = stage;
    this.#model = model;
    this.materials = model.materials.map(
      (material, index) => new ModelMaterial({ stage, model, material }, index),
    );
    apiMaterials.set(model, this.materials);
  }

  /** Every node of the scene that is shown, in the file's order. */
  get nodes(): ModelNode[] {
    const model = this.#model;
    return (this.#nodes ??= model.nodes
      .filter((_, index) => model.inScene(index))
      .map((node) => modelNodeOf(this.#stage, model, node)!));
  }

  /** The XMP packet that describes the whole file, as JSON-LD. */
  get metadata(): Record<string, unknown> | null {
    return (this.#metadata ??= structuredClone(this.#model.data.metadata)) ?? null;
  }

  /** The first of that name. */
  getMaterialByName(name: string): ModelMaterial | null {
    return this.materials.find((material) => material.name === name) ?? null;
  }

  /** The first of that name. */
  getNodeByName(name: string): ModelNode | null {
    return modelNodeOf(this.#stage, this.#model, this.#model.findNode(name));
  }

  hasVariant(name: string): boolean {
    return this.#model.variants.includes(name);
  }

  /** Adds a variant that changes no material yet. */
  createVariant(name: string): void {
    if (this.hasVariant(name)) warnOfArgument(this.#stage, 'createVariant()', name, 'a new name');
    else this.#model.variants.push(name);
  }

  /**
   * Copies a material, and has a variant, created if need be, give the copy to the parts that can
   * have the original. Returns null if the variant already gives each of them a material.
   */
  createMaterialInstanceForVariant(
    originalIndex: number,
    materialName: string,
    variantName: string,
    activateVariant = true,
  ): ModelMaterial | null {
    const model = this.#model;
    const parts = partsOpenTo(model, variantName, originalIndex);
    if (parts.length === 0) return null;
    if (!this.hasVariant(variantName)) this.createVariant(variantName);
    const material = createMaterial({ ...model.materials[originalIndex], name: materialName });
    const index = model.materials.push(material) - 1;
    this.materials.push(new ModelMaterial({ stage: this.#stage, model, material }, index));
    addToVariant(model, variantName, parts, index);
    this.#showVariant(activateVariant ? variantName : model.variant);
    return this.materials[index];
  }

  /** Has a variant give a material to the parts that can have it. */
  setMaterialToVariant(materialIndex: number, variantName: string): void {
    const model = this.#model;
    if (!this.hasVariant(variantName) || !model.materials[materialIndex]) {
      const expected = "a material's index and a variant's name";
      const given = [materialIndex, variantName];
      return warnOfArgument(this.#stage, 'setMaterialToVariant()', given, expected);
    }
    addToVariant(model, variantName, partsOpenTo(model, variantName, materialIndex), materialIndex);
    this.#showVariant(model.variant);
  }

  updateVariantName(currentName: string, newName: string): void {
    const model = this.#model;
    if (!this.hasVariant(currentName) || newName === currentName) return;
    if (this.hasVariant(newName)) {
      return warnOfArgument(this.#stage, 'updateVariantName()', newName, 'a new name');
    }
    model.variants[model.variants.indexOf(currentName)] = newName;
    if (model.variant === currentName) model.variant = newName;
  }

  /** Deleting the present variant brings back the default materials. */
  deleteVariant(name: string): void {
    removeVariant(this.#model, name);
    this.#showVariant(this.#model.variant);
  }

  #showVariant(name: string | null): void {
    this.#model.setVariant(name);
    this.#stage.invalidate();
  }
}
