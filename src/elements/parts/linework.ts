import { Watch } from '../../base/watch.js';
import { cornerCountOf, CORNERS_PER_PRIMITIVE, type Mesh } from '../../geometry/mesh.js';
import { createMaterial, updateMaterial, type Material } from '../../scene/material.js';
import { SceneNode, type Part } from '../../scene/node.js';
import { copyCountOf } from '../../scene/pose.js';
import { loadedModelsOf, plainPartOf, plainParts } from '../content/stage-models.js';
import { isSolid, prepareLinePicks } from '../content/view-rays.js';
import type { Stage } from '../stage.js';
import type { Changed } from '../viewer/update-order.js';
import type { Viewer } from '../viewer/viewer.js';
import { RibbonCache } from './ribbon-cache.js';

/** Every frame draws them all, counting each copy. */
const MOST_SILHOUETTE_LINES = 2_000_000;

const TOO_DENSE =
  'The densest meshes have edges but no silhouettes, which would be too slow to draw.';

/** Draws `edges`, and lines at `line-width`, as ribbons on a node below each node that has some. */
export class Linework {
  stale = true;

  readonly #stage: Stage;
  readonly #cache: RibbonCache;
  readonly #ink = createMaterial({ unlit: true });
  readonly #scene = new Watch();
  /** Those that would have lines to widen if they became wireframes. */
  #materials: Material[] = [];
  #decorations = new Map<SceneNode, SceneNode>();

  constructor({ stage }: Viewer) {
    this.#stage = stage;
    this.#cache = new RibbonCache(stage, () => stage.restyle('linework'));
    this.update(() => true);
  }

  update(changed: Changed): void {
    if (changed('edges', 'lineWidth')) this.stale = true;
    if (!changed('edgeColor')) return;
    const { edgeColor } = this.#stage.values;
    const alphaMode = edgeColor[3] < 1 ? 'blend' : 'opaque';
    updateMaterial(this.#ink, { baseColor: [...edgeColor], alphaMode });
  }

  follow(): void {
    const { settings, values, height } = this.#stage;
    if (this.#hasSceneChanged() || this.stale) {
      this.stale = false;
      this.#decorate(this.#gather());
      this.#cache.fill();
      // The decorations are no news.
      this.#hasSceneChanged();
    }
    settings.lineWidth = this.#decorations.size > 0 ? (values.lineWidth ?? 1) / height : 0;
  }

  #hasSceneChanged(): boolean {
    const watch = this.#scene.see(this.#stage.content.structureVersion);
    for (const { wireframe } of this.#materials) watch.see(wireframe);
    return watch.changed();
  }

  /** The ribbons that each node needs, as far as they have been made. */
  #gather(): Map<SceneNode, Part[]> {
    const stage = this.#stage;
    const { edges, lineWidth } = stage.values;
    const loaded = new Set(loadedModelsOf(stage).flatMap(({ nodes }) => nodes));
    const wishes = new Map<SceneNode, Part[]>();
    const materials = new Set<Material>();
    const silhouetteLines = new Map<Mesh, number>();

    const ribbonsOf = (node: SceneNode, part: Part, angle: number | false | null): Part[] => {
      const { mesh, material } = part;
      if (lineWidth !== null) materials.add(material);
      if (mesh.topology === 'lines' || (mesh.topology === 'triangles' && material.wireframe)) {
        const lines = lineWidth !== null && this.#cache.linesOf(mesh);
        return lines ? [{ mesh: lines, material }] : [];
      }
      if (mesh.topology !== 'triangles' || typeof angle !== 'number' || !loaded.has(node))
        return [];
      const drawing = this.#cache.drawingOf(plainPartOf(part).mesh, angle);
      if (!drawing) return [];
      const { creases, silhouettes } = drawing;
      if (!silhouettes) stage.warn({ code: 'left-out', message: TOO_DENSE });
      else {
        const lines =
          (copyCountOf(node, part) * cornerCountOf(silhouettes)) / CORNERS_PER_PRIMITIVE.ribbons;
        silhouetteLines.set(silhouettes, (silhouetteLines.get(silhouettes) ?? 0) + lines);
      }
      return [creases, silhouettes ?? []].flat().map((mesh) => ({ mesh, material: this.#ink }));
    };
    const visit = (node: SceneNode, above: number | false | null): void => {
      if (node.decoration) return;
      const angle = node.edges ?? above;
      const parts = node.shape?.parts.flatMap((part) => {
        const ribbons = ribbonsOf(node, part, angle).filter(({ mesh }) => cornerCountOf(mesh) > 0);
        for (const made of ribbons) plainParts.set(made, plainPartOf(part));
        return ribbons;
      });
      if (parts?.length && isSolid(stage, node)) wishes.set(node, parts);
      for (const child of node.children) visit(child, angle);
    };
    if (lineWidth !== 0) visit(stage.content, edges);
    this.#materials = [...materials];

    let sum = 0;
    const byCost = [...silhouetteLines].sort((a, b) => a[1] - b[1]);
    const dropped = new Set(
      byCost.flatMap(([mesh, lines]) => ((sum += lines) > MOST_SILHOUETTE_LINES ? mesh : [])),
    );
    if (dropped.size === 0) return wishes;
    stage.warn({ code: 'left-out', message: TOO_DENSE });
    for (const [node, parts] of wishes)
      wishes.set(
        node,
        parts.filter(({ mesh }) => !dropped.has(mesh)),
      );
    return wishes;
  }

  #decorate(wishes: Map<SceneNode, Part[]>): void {
    const previous = this.#decorations;
    this.#decorations = new Map();
    for (const [node, decoration] of previous) if (!wishes.has(node)) decoration.remove();
    for (const [node, parts] of wishes) {
      const decoration = previous.get(node) ?? Object.assign(new SceneNode(), { decoration: true });
      this.#decorations.set(node, decoration);
      if (!decoration.parent) node.add(decoration);
      decoration.morphWeights = node.morphWeights;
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
