import { Watch } from '../../base/watch.js';
import { cornerCountOf } from '../../geometry/mesh.js';
import { createMaterial, updateMaterial, type Material } from '../../scene/material.js';
import { SceneNode, type Part } from '../../scene/node.js';
import { plainPartOf, plainParts } from '../content/stage-models.js';
import { isSolid, prepareLinePicks } from '../content/view-rays.js';
import type { Stage } from '../stage.js';
import type { Changed } from '../viewer/update-order.js';
import type { Viewer } from '../viewer/viewer.js';
import { loadedNodesOf } from './loaded-nodes.js';
import { RibbonCache } from './ribbon-cache.js';

function setSilhouetted(node: SceneNode, silhouetted: boolean): void {
  if (Boolean(node.silhouetted) === silhouetted) return;
  node.silhouetted = silhouetted;
  node.markFlagged();
}

/** What a node needs. */
interface Wish {
  ribbons: Part[];
  silhouetted: boolean;
}

/**
 * Draws `edges`, and lines at `line-width`, as ribbons on a node below each node that has some.
 * Silhouettes are the renderer's, on the nodes that are marked here.
 */
export class Linework {
  stale = true;

  readonly #stage: Stage;
  readonly #cache: RibbonCache;
  readonly #ink = createMaterial({ unlit: true });
  readonly #scene = new Watch();
  /** Those that would have lines to widen if they became wireframes. */
  #materials: Material[] = [];
  #decorations = new Map<SceneNode, SceneNode>();
  #silhouetted = new Set<SceneNode>();

  constructor({ stage }: Viewer) {
    this.#stage = stage;
    this.#cache = new RibbonCache(stage, () => stage.restyle('linework'));
    this.update(() => true);
  }

  update(changed: Changed): void {
    if (changed('edges', 'edgeColor', 'lineWidth')) this.stale = true;
    if (!changed('edgeColor')) return;
    const { edgeColor } = this.#stage.values;
    const alphaMode = edgeColor[3] < 1 ? 'blend' : 'opaque';
    updateMaterial(this.#ink, { baseColor: [...edgeColor], alphaMode });
  }

  follow(): void {
    const { settings, values, height } = this.#stage;
    if (this.#hasSceneChanged() || this.stale) {
      this.stale = false;
      const wishes = this.#gather();
      this.#mark(wishes);
      this.#decorate(wishes);
      this.#cache.fill();
      // The decorations are no news.
      this.#hasSceneChanged();
    }
    const hasLines = this.#decorations.size + this.#silhouetted.size > 0;
    settings.lineWidth = hasLines ? (values.lineWidth ?? 1) / height : 0;
  }

  #hasSceneChanged(): boolean {
    const watch = this.#scene.see(this.#stage.content.structureVersion);
    for (const { wireframe } of this.#materials) watch.see(wireframe);
    return watch.changed();
  }

  /** Each has those of its ribbons that have been made. */
  #gather(): Map<SceneNode, Wish> {
    const stage = this.#stage;
    const { edges, lineWidth } = stage.values;
    const loaded = loadedNodesOf(stage);
    const wishes = new Map<SceneNode, Wish>();
    const materials = new Set<Material>();

    const ribbonsOf = (part: Part, angle: number | undefined): Part | undefined => {
      const { mesh, material } = part;
      if (lineWidth !== null) materials.add(material);
      if (mesh.topology === 'lines' || (mesh.topology === 'triangles' && material.wireframe)) {
        const lines = lineWidth !== null && this.#cache.linesOf(mesh);
        return lines ? { mesh: lines, material } : undefined;
      }
      if (mesh.topology !== 'triangles' || angle === undefined) return undefined;
      const creases = this.#cache.creasesOf(plainPartOf(part).mesh, angle);
      return creases && { mesh: creases, material: this.#ink };
    };
    const visit = (node: SceneNode, above: number | false | null): void => {
      if (node.decoration) return;
      const asked = node.edges ?? above;
      const angle = typeof asked === 'number' && loaded.has(node) ? asked : undefined;
      if (node.shape && isSolid(stage, node)) {
        const ribbons = node.shape.parts.flatMap((part) => {
          const made = ribbonsOf(part, angle);
          if (!made || cornerCountOf(made.mesh) === 0) return [];
          plainParts.set(made, plainPartOf(part));
          return made;
        });
        wishes.set(node, { ribbons, silhouetted: angle !== undefined });
      }
      for (const child of node.children) visit(child, asked);
    };
    if (lineWidth !== 0) visit(stage.content, edges);
    this.#materials = [...materials];
    return wishes;
  }

  #mark(wishes: Map<SceneNode, Wish>): void {
    const previous = this.#silhouetted;
    this.#silhouetted = new Set();
    for (const [node, { silhouetted }] of wishes) if (silhouetted) this.#silhouetted.add(node);
    for (const node of [...previous, ...this.#silhouetted])
      setSilhouetted(node, this.#silhouetted.has(node));
    const { settings, values } = this.#stage;
    settings.ink = this.#silhouetted.size > 0 ? [...values.edgeColor] : undefined;
  }

  #decorate(wishes: Map<SceneNode, Wish>): void {
    const previous = this.#decorations;
    this.#decorations = new Map();
    for (const [node, decoration] of previous)
      if (!wishes.get(node)?.ribbons.length) decoration.remove();
    for (const [node, { ribbons: parts }] of wishes) {
      if (parts.length === 0) continue;
      const decoration = previous.get(node) ?? Object.assign(new SceneNode(), { decoration: true });
      this.#decorations.set(node, decoration);
      if (!decoration.parent) node.add(decoration);
      decoration.morphWeights = node.morphWeights;
      // A silhouette along a crease is found at the rim of its ribbon. Other lines keep their colours.
      setSilhouetted(decoration, parts.every(({ material }) => material === this.#ink));
      const old = decoration.shape?.parts;
      const isSame = ({ mesh, material }: Part, i: number): boolean =>
        mesh === old![i].mesh && material === old![i].material;
      if (old?.length !== parts.length || !parts.every(isSame))
        decoration.shape = { ...node.shape, parts };
    }
    const [any] = this.#decorations.values();
    void prepareLinePicks(this.#stage, any);
  }
}
