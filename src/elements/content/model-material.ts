import { updateMaterial, type AlphaMode, type Material } from '../../scene/material.js';
import { numberFrom, warnOfArgument } from './arguments.js';
import { materialMembers } from './material-members.js';
import { isInUse } from './stage-models.js';
import type { MaterialContext } from './texture-info.js';
import { variantHasMaterial } from './variants.js';

const ALPHA_MODES: AlphaMode[] = ['opaque', 'mask', 'blend'];

export class ModelPbr extends materialMembers(
  { baseColorFactor: 'baseColor', metallicFactor: 'metallic', roughnessFactor: 'roughness' },
  { baseColorTexture: 'baseColor', metallicRoughnessTexture: 'metallicRoughness' },
) {}

const FACTORS = {
  emissiveFactor: 'emissive',
  emissiveStrength: 'emissiveStrength',
  normalScale: 'normalScale',
  occlusionStrength: 'occlusionStrength',
  clearcoatFactor: 'clearcoat',
  clearcoatRoughnessFactor: 'clearcoatRoughness',
  clearcoatNormalScale: 'clearcoatNormalScale',
  ior: 'ior',
  sheenColorFactor: 'sheenColor',
  sheenRoughnessFactor: 'sheenRoughness',
  transmissionFactor: 'transmission',
  thicknessFactor: 'thickness',
  attenuationDistance: 'attenuationDistance',
  attenuationColor: 'attenuationColor',
  dispersion: 'dispersion',
  diffuseTransmissionFactor: 'diffuseTransmission',
  diffuseTransmissionColorFactor: 'diffuseTransmissionColor',
  specularFactor: 'specular',
  specularColorFactor: 'specularColor',
  iridescenceFactor: 'iridescence',
  iridescenceIor: 'iridescenceIor',
  iridescenceThicknessMinimum: 'iridescenceThicknessMin',
  iridescenceThicknessMaximum: 'iridescenceThicknessMax',
  anisotropyStrength: 'anisotropy',
  anisotropyRotation: 'anisotropyRotation',
} as const;

const SLOTS = {
  normalTexture: 'normal',
  occlusionTexture: 'occlusion',
  emissiveTexture: 'emissive',
  clearcoatTexture: 'clearcoat',
  clearcoatRoughnessTexture: 'clearcoatRoughness',
  clearcoatNormalTexture: 'clearcoatNormal',
  sheenColorTexture: 'sheenColor',
  sheenRoughnessTexture: 'sheenRoughness',
  transmissionTexture: 'transmission',
  thicknessTexture: 'thickness',
  diffuseTransmissionTexture: 'diffuseTransmission',
  diffuseTransmissionColorTexture: 'diffuseTransmissionColor',
  specularTexture: 'specular',
  specularColorTexture: 'specularColor',
  iridescenceTexture: 'iridescence',
  iridescenceThicknessTexture: 'iridescenceThickness',
  anisotropyTexture: 'anisotropy',
} as const;

/** A material of a loaded model, with model-viewer's members. Changes show in the next frame. */
export class ModelMaterial extends materialMembers(FACTORS, SLOTS) {
  readonly pbrMetallicRoughness: ModelPbr;
  /** Always true: there is nothing to wait for before reading or changing a material. */
  readonly isLoaded = true;
  readonly #context: MaterialContext;

  constructor(
    context: MaterialContext,
    /** Its place in `model.materials`, and in the file. */
    readonly index: number,
  ) {
    super(context);
    this.#context = context;
    this.pbrMetallicRoughness = new ModelPbr(context);
  }

  get name(): string {
    return this.#context.material.name;
  }

  set name(name: string) {
    this.#context.material.name = String(name);
  }

  /** Whether any part of the model has it in the present variant. */
  get isActive(): boolean {
    const { model, material } = this.#context;
    return isInUse(model, material);
  }

  async ensureLoaded(): Promise<void> {}

  hasVariant(name: string): boolean {
    return variantHasMaterial(this.#context.model, name, this.index);
  }

  getAlphaMode(): Uppercase<AlphaMode> {
    return this.#context.material.alphaMode.toUpperCase() as Uppercase<AlphaMode>;
  }

  setAlphaMode(mode: Uppercase<AlphaMode>): void {
    const alphaMode = ALPHA_MODES.find((known) => known === String(mode).toLowerCase());
    if (alphaMode) this.#change({ alphaMode });
    else warnOfArgument(this.#context.stage, 'setAlphaMode()', mode, 'OPAQUE, MASK or BLEND');
  }

  /** 0 unless the alpha mode is MASK. */
  getAlphaCutoff(): number {
    const { alphaMode, alphaCutoff } = this.#context.material;
    return alphaMode === 'mask' ? alphaCutoff : 0;
  }

  /** As in model-viewer, a cutoff above 0 makes an opaque material masked. */
  setAlphaCutoff(cutoff: number): void {
    const { stage, material } = this.#context;
    const alphaCutoff = numberFrom(cutoff);
    if (!Number.isFinite(alphaCutoff)) {
      return warnOfArgument(stage, 'setAlphaCutoff()', cutoff, 'a number');
    }
    const masks = material.alphaMode === 'opaque' && alphaCutoff > 0;
    this.#change({ alphaCutoff, alphaMode: masks ? 'mask' : material.alphaMode });
  }

  getDoubleSided(): boolean {
    return this.#context.material.doubleSided;
  }

  setDoubleSided(doubleSided: boolean): void {
    this.#change({ doubleSided: !!doubleSided });
  }

  #change(changes: Partial<Material>): void {
    updateMaterial(this.#context.material, changes);
    this.#context.stage.invalidate();
  }
}
