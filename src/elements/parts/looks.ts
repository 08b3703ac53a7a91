import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import type { Vec4 } from '../../base/vectors.js';
import type { Mesh } from '../../geometry/mesh.js';
import { createMaterial, updateMaterial, type Material } from '../../scene/material.js';
import type { Part, SceneNode } from '../../scene/node.js';
import { loadedModelsOf, plainPartOf, plainParts } from '../content/stage-models.js';
import type { Stage } from '../stage.js';
import type { Viewer } from '../viewer/viewer.js';
import { coatsOfNodes, type Coat } from './coats.js';
import { uncoloredMesh, whitenedImage } from './uncolored.js';

/** What a node and those above it do to its materials. */
interface Look {
  /** Coats and colours, the outermost first. */
  steps: (Coat | Vec4)[];
  opacity: number;
}

/** A material with a look. All parts that come to the same share one, and so share draws. */
interface Copy {
  base: Material;
  look: Look;
  material?: Material;
  /** The base's, when the material was made from it. */
  version: number;
}

const PLAIN: Look = { steps: [], opacity: 1 };

function lookOf(node: SceneNode, above: Look): Look {
  const { color, opacity = 1 } = node;
  const steps: Look['steps'] = node.children.flatMap((child) => coatsOfNodes.get(child) ?? []);
  if (color) steps.push(color);
  if (steps.length === 0 && opacity === 1) return above;
  return { steps: [...above.steps, ...steps], opacity: above.opacity * opacity };
}

/** Leaves out the coats that are for other materials. */
function lookOn({ name }: Material, { steps, opacity }: Look): Look {
  return {
    steps: steps.filter((step) => Array.isArray(step) || !step.name || step.name === name),
    opacity,
  };
}

function materialOf({ base, look }: Copy): Material {
  const material = createMaterial(base);
  let { opacity } = look;
  for (const step of look.steps) {
    if (!Array.isArray(step)) step.apply(material);
    else {
      material.baseColor = [step[0], step[1], step[2], material.baseColor[3]];
      opacity *= step[3];
      const { baseColor: texture } = material.textures;
      if (base.alphaMode === 'opaque') delete material.textures.baseColor;
      // The image has the holes too.
      else if (texture)
        material.textures.baseColor = { ...texture, image: whitenedImage(texture.image) };
    }
  }
  if (opacity === 1) return material;
  material.baseColor[3] = opacity * (material.alphaMode === 'opaque' ? 1 : material.baseColor[3]);
  material.alphaMode = 'blend';
  return material;
}

/** A colour replaces those of the vertices too. */
function meshOf({ mesh, material }: Part, { steps }: Look): Mesh {
  return steps.some(Array.isArray) ? uncoloredMesh(mesh, material.alphaMode !== 'opaque') : mesh;
}

/** Gives nodes their own colours, opacities and coats, by drawing them with copies of their materials. */
export class Looks {
  stale = true;

  readonly #stage: Stage;
  #copies = new Map<string, Copy>();
  #structureVersion = -1;

  constructor({ stage }: Viewer) {
    this.#stage = stage;
  }

  follow(): void {
    const { content } = this.#stage;
    if (this.stale || content.structureVersion !== this.#structureVersion) this.#restyle();
    this.stale = false;
    this.#structureVersion = content.structureVersion;
    for (const copy of this.#copies.values()) {
      if (copy.version === copy.base.version) continue;
      copy.version = copy.base.version;
      updateMaterial(copy.material!, materialOf(copy));
    }
  }

  #restyle(): void {
    const previous = this.#copies;
    const wishes = this.#gather();
    // A colour that changes keeps its material, so that no draw has to be made anew.
    const spare = new Set<Material | undefined>();
    for (const [key, { material }] of previous) if (!this.#copies.has(key)) spare.add(material);
    for (const [node, copies] of wishes) {
      const shape = node.shape!;
      const parts = shape.parts.map((part, i) => {
        const [plain, copy] = [plainPartOf(part), copies[i]];
        if (!copy) return plain;
        copy.material ??= spare.delete(part.material) ? part.material : createMaterial();
        const styled = { mesh: meshOf(plain, copy.look), material: copy.material };
        const kept = styled.mesh === part.mesh && styled.material === part.material ? part : styled;
        plainParts.set(kept, plain);
        return kept;
      });
      if (parts.some((part, i) => part !== shape.parts[i])) node.shape = { ...shape, parts };
    }
  }

  /** For each node that has a look or had one, the copy that each of its parts needs. */
  #gather(): Map<SceneNode, (Copy | undefined)[]> {
    const previous = this.#copies;
    const copies = (this.#copies = new Map<string, Copy>());
    const copyFor = (part: Part, whole: Look): Copy | undefined => {
      const base = plainPartOf(part).material;
      const look = lookOn(base, whole);
      if (look.steps.length === 0 && look.opacity === 1) return undefined;
      const steps = look.steps.map((step) => (Array.isArray(step) ? step : idOf(step)));
      const key = `${idOf(base)} ${look.opacity} ${steps.join(' ')}`;
      return entryOf(copies, key, () => previous.get(key) ?? { base, look, version: -1 });
    };
    const wishes = new Map<SceneNode, (Copy | undefined)[]>();
    for (const { root, nodes } of loadedModelsOf(this.#stage)) {
      const own = new Set(nodes);
      const visit = (node: SceneNode, above: Look): void => {
        const look = lookOf(node, above);
        const parts = node.shape?.parts ?? [];
        if (parts.some((part) => look !== PLAIN || plainParts.has(part))) {
          wishes.set(
            node,
            parts.map((part) => copyFor(part, look)),
          );
        }
        for (const child of node.children) if (own.has(child)) visit(child, look);
      };
      visit(root, PLAIN);
    }
    return wishes;
  }
}
