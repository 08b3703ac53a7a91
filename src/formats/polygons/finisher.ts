import { lazy } from '../../base/lazy.js';
import { entryOf } from '../../base/maps.js';
import { quantize } from '../../geometry/quantization.js';
import type { Material } from '../../scene/material.js';
import type { ModelData } from '../../scene/model-data.js';
import { createTexture } from '../../scene/texture.js';
import { revealIfBlank } from '../blank/check.js';
import type { ReadContext } from '../model-reader.js';
import type {
  AskForMaterials,
  Look,
  MaterialAnswer,
  MaterialRequest,
  Unfinished,
} from './looks.js';
import { plainMaterial } from './plain-material.js';

/** The page's share in reading a file: it makes the materials, and puts them into the model. */
export class Finisher {
  /** By the id of each look. */
  readonly #materials: Material[] = [];

  constructor(private readonly context: ReadContext) {}

  readonly answer: AskForMaterials = async (request) => {
    const { materials, labelsWithTangents } = await this.#make(request);
    const looks = new Map<Material, Look>();
    const lookOf = (material: Material): Look =>
      entryOf(looks, material, () => ({
        id: this.#materials.push(material) - 1,
        hasColorMap: Boolean(material.textures.baseColor),
        hasNormalMap: Boolean(material.textures.normal),
      }));
    return {
      materials: new Map([...materials].map(([key, it]) => [key, lookOf(it)])),
      labelsWithTangents,
    };
  };

  async finish({ model, materials, withByteColors }: Unfinished): Promise<ModelData> {
    const { warnings } = this.context;
    // A worker has its own.
    if (model.warnings !== warnings) warnings.unshift(...model.warnings);
    for (const mesh of withByteColors) quantize(mesh, { color: 'srgb8' });
    const finished = {
      ...model,
      warnings,
      materials: materials.map((it) => ('hasColorMap' in it ? this.#materials[it.id] : it)),
    };
    await revealIfBlank(finished, this.context);
    return finished;
  }

  async #make(request: MaterialRequest): Promise<MaterialAnswer<Material>> {
    const { context } = this;
    if ('libraries' in request) {
      const { loadMaterials } = await lazy(() => import('../obj/material-library.js'));
      return loadMaterials(request, context);
    }
    const materials = new Map<string, Material>();
    for (const [key, name] of request.textures) {
      const baseColor = createTexture(context.image(name));
      materials.set(key, plainMaterial({ name, baseColor: [1, 1, 1, 1], textures: { baseColor } }));
    }
    return { materials };
  }
}
