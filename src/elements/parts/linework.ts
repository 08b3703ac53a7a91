import { entryOf } from '../../base/maps.js';
import { Watch } from '../../base/watch.js';
import { cornerCountOf } from '../../geometry/mesh.js';
import { createMaterial, updateMaterial, type Material } from '../../scene/material.js';
import { SceneNode, type Part } from '../../scene/node.js';
import { plainPartOf, plainParts } from '../content/stage-models.js';
import { isSolid, prepareLinePicks } from '../content/view-rays.js';
import type { Changed } from '../viewer/update-order.js';
import type { Viewer } from '../viewer/viewer.js';
import { loadedNodesOf } from './loaded-nodes.js';
import { RibbonCache } from './ribbon-cache.js';

/** Of a large assembly, so many nodes get their lines at a time, with a picture in between. */
const NODES_PER_FRAME = 800;
/** What it costs to mark one for silhouettes, beside giving it ribbons. */
const COST_OF_MARK = 0.25;

/** Returns whether that is a change. */
function setSilhouetted(node: SceneNode, silhouetted: boolean): boolean {
  if (Boolean(node.silhouetted) === silhouetted) return false;
  node.silhouetted = silhouetted;
  node.markFlagged();
  return true;
}

/** What a node needs. */
interface Wish {
  ribbons: Part[];
  silhouetted: boolean;
}

const NO_LINES: Wish = { ribbons: [], silhouetted: false };

/**
 * Draws `edges`, and lines at `line-width`, as ribbons on a node below each node that has some.
 * Silhouettes are the renderer's, on the nodes that are marked here.
 */
export class Linework {
  stale = true;

  readonly #stage: Viewer['stage'];
  readonly #presenter: Viewer['presenter'];
  readonly #cache: RibbonCache;
  readonly #ink = createMaterial({ unlit: true });
  readonly #scene = new Watch();
  /** Those that would have lines to widen if they became wireframes. */
  #materials: Material[] = [];
  readonly #decorations = new Map<SceneNode, SceneNode>();
  readonly #silhouetted = new Set<SceneNode>();
  /** Those that have yet to be met. */
  #wishes = new Map<SceneNode, Wish>();
  #awaitsPicture = false;

  constructor({ stage, presenter }: Viewer) {
    this.#stage = stage;
    this.#presenter = presenter;
    this.#cache = new RibbonCache(stage, () => stage.restyle('linework'));
    this.update(() => true);
  }

  update(changed: Changed): void {
    if (changed('edges', 'lineWidth')) this.stale = true;
    if (!changed('edgeColor')) return;
    const { edgeColor } = this.#stage.values;
    const alphaMode = edgeColor[3] < 1 ? 'blend' : 'opaque';
    updateMaterial(this.#ink, { baseColor: [...edgeColor], alphaMode });
    this.#renewInk();
  }

  follow(): void {
    const { settings, values, height } = this.#stage;
    if (this.#hasSceneChanged() || this.stale) {
      this.stale = false;
      this.#wishes = this.#gather();
      for (const node of [...this.#decorations.keys(), ...this.#silhouetted])
        if (!this.#wishes.has(node)) this.#wishes.set(node, NO_LINES);
      this.#cache.fill();
    }
    if (this.#wishes.size > 0 && !this.#awaitsPicture) this.#meetSomeWishes();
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

  #meetSomeWishes(): void {
    const stage = this.#stage;
    // WebGL's objects are all made anew after any change, and a first picture should be whole.
    const isGradual = stage.loaded && stage.visible && stage.backend?.name === 'webgpu';
    let room = isGradual ? NODES_PER_FRAME : Infinity;
    let marked = false;
    for (const [node, { ribbons, silhouetted }] of this.#wishes) {
      this.#wishes.delete(node);
      this.#silhouetted[silhouetted ? 'add' : 'delete'](node);
      const isMarked = setSilhouetted(node, silhouetted);
      marked ||= isMarked;
      room -= Number(this.#decorate(node, ribbons)) + Number(isMarked) * COST_OF_MARK;
      if (room <= 0) break;
    }
    if (marked) this.#renewInk();
    // The decorations are no news.
    this.#hasSceneChanged();
    const [any] = this.#decorations.values();
    void prepareLinePicks(stage, any);
    if (this.#wishes.size > 0) stage.track(this.#goOnAfterPicture());
  }

  async #goOnAfterPicture(): Promise<void> {
    this.#awaitsPicture = true;
    await this.#presenter.nextPicture();
    this.#awaitsPicture = false;
    this.#stage.order.dress();
    this.#stage.invalidate();
  }

  #renewInk(): void {
    const { settings, values } = this.#stage;
    settings.ink = this.#silhouetted.size > 0 ? [...values.edgeColor] : undefined;
  }

  /** Returns whether that is a change. */
  #decorate(node: SceneNode, parts: Part[]): boolean {
    if (parts.length === 0) {
      this.#decorations.get(node)?.remove();
      return this.#decorations.delete(node);
    }
    const decoration = entryOf(this.#decorations, node, () =>
      Object.assign(new SceneNode(), { decoration: true }),
    );
    if (!decoration.parent) node.add(decoration);
    decoration.morphWeights = node.morphWeights;
    const old = decoration.shape?.parts;
    const isSame = ({ mesh, material }: Part, i: number): boolean =>
      mesh === old![i].mesh && material === old![i].material;
    if (old?.length === parts.length && parts.every(isSame)) return false;
    decoration.shape = { ...node.shape, parts };
    // A silhouette along a crease is found at the rim of its ribbon. Other lines keep their colours.
    setSilhouetted(
      decoration,
      parts.every(({ material }) => material === this.#ink),
    );
    return true;
  }
}
