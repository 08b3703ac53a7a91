import { type Camera as ThreeCamera, Object3D } from 'three';
import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import type { Vec3 } from '../../base/vectors.js';
import { Watch } from '../../base/watch.js';
import {
  type Bounds,
  clearBounds,
  emptyBounds,
  includeBounds,
  isEmpty,
} from '../../geometry/bounds.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import type { Skin } from '../../scene/node.js';
import type { Scene } from '../../scene/scene.js';
import { followContent } from '../origin.js';
import { type Batch, batchesOf } from './batches.js';
import { Drawable } from './drawable.js';
import { holdGeometry, leftOutOf } from './geometry.js';
import { limited } from './limits.js';
import { MirroredMaterial, type Role, type Shading, structureOf } from './materials.js';
import { Merger } from './merger.js';
import { assignRoles } from './roles.js';
import { MirroredSkin } from './skins.js';
import type { GlImage } from './textures.js';

/** Everything of a batch, other than its material, that shapes a shader. */
function kindOf({ part: { mesh }, copies, skin }: Batch, asEdges: boolean): string {
  const morphs = mesh.morphTargets?.map(Object.keys);
  const attributes = Object.entries(mesh.attributes).map(([name, values]) => values && name);
  return `${[mesh.topology, asEdges, mesh.oneSided, attributes, morphs, !skin, copies.length > 1]}`;
}

/** A scene's meshes as a flat list of three's objects, which follows the scene by its versions. */
export class Mirror {
  readonly root = new Object3D();
  /** three's positions are measured from here. */
  readonly origin: Vec3;
  /** In world space: of all that is visible, and of the part that framing covers. */
  readonly bounds = emptyBounds();
  readonly framedBounds = emptyBounds();
  drawables: Drawable[] = [];
  /** Each with the revision that the materials have seen. */
  readonly images = new Map<GlImage, number>();
  hasBlended = false;
  hasOutlines = false;
  hasGhosts = false;
  hasUnframed = false;
  /** Rises with any change to what is drawn, and `structureVersion` with one that may need shaders. */
  version = 0;
  structureVersion = 0;

  readonly #resources: ResourceScope;
  #materials = new Map<string, MirroredMaterial>();
  /** Kept until their successors have compiled, which then find the same shaders ready. */
  #retired: MirroredMaterial[] = [];
  #skins = new Map<Skin, MirroredSkin>();
  #sceneStructure?: string;
  #poseVersion = -1;
  readonly #merger = new Merger();
  readonly #placedFrom = new Watch();

  /** With `edgesOf`, it draws every triangle as its edges, from that mirror's origin. */
  constructor(
    readonly shading: Shading,
    private readonly edgesOf?: Mirror,
  ) {
    this.root.matrixWorldAutoUpdate = false;
    this.origin = edgesOf?.origin ?? [0, 0, 0];
    this.#resources = new ResourceScope(shading.context);
  }

  get bytes(): number {
    return this.#resources.bytes;
  }

  /** The framed part, or all that is visible if nothing is framed. */
  get subjectBounds(): Bounds {
    return isEmpty(this.framedBounds) ? this.bounds : this.framedBounds;
  }

  sync(scene: Scene): void {
    const structure = `${idOf(scene)} ${scene.structureVersion} ${this.shading.freeUnits}`;
    const holds =
      structure === this.#sceneStructure && this.#followMaterials() && this.#followPose(scene);
    if (!holds) {
      this.#sceneStructure = undefined;
      this.#rebuild(batchesOf(scene));
      this.#followPose(scene);
      this.#sceneStructure = structure;
    }
    this.#followImages();
  }

  /** Draws the chosen meshes in another role, to the renderer's present target. */
  drawAs(role: Role, camera: ThreeCamera, isChosen: (drawable: Drawable) => boolean): void {
    const { root, drawables } = this;
    const { children } = root;
    const chosen = drawables.filter(
      (it) => it.object.visible && (role.takesGhosts || !it.node.worldGhosted) && isChosen(it),
    );
    const own = chosen.map(({ object }) => object.material);
    root.children = chosen.map(({ object, material }) =>
      Object.assign(object, { material: material.as(role) }),
    );
    try {
      this.shading.context.renderer.render(root, camera);
    } finally {
      chosen.forEach(({ object }, i) => (object.material = own[i]));
      root.children = children;
    }
  }

  /** Call it once the present materials have been compiled. */
  dropRetired(): void {
    for (const material of this.#retired.splice(0)) material.destroy();
  }

  release(): void {
    this.#rebuild([]);
    this.dropRetired();
    this.#sceneStructure = undefined;
  }

  #rebuild(batches: Batch[]): void {
    const { shading } = this;
    const [materials, skins] = [this.#materials, this.#skins];
    this.#materials = new Map();
    this.#skins = new Map();
    for (const drawable of this.drawables.splice(0)) drawable.destroy();
    const structures = new Map<object, string[]>();
    try {
      this.#resources.renew(() => {
        for (const batch of this.#merger.merge(batches)) {
          const { part, copies, skin } = batch;
          const { mesh, material: source } = part;
          const asEdges =
            mesh.topology === 'triangles' && (source.wireframe || Boolean(this.edgesOf));
          for (const what of leftOutOf(shading.context, mesh)) shading.warn(limited(what));
          const structure = entryOf(structures, source, () => [structureOf(source)]);
          const key = `${idOf(source)} ${structure} ${kindOf(batch, asEdges)}`;
          const material = entryOf(this.#materials, key, () => {
            const kept = materials.get(key) ?? new MirroredMaterial(shading, source, mesh, asEdges);
            kept.hold(this.#resources);
            return kept;
          });
          const posed =
            skin && entryOf(this.#skins, skin, () => skins.get(skin) ?? new MirroredSkin(skin));
          const geometry = holdGeometry(shading.context, this.#resources, mesh, asEdges);
          this.drawables.push(new Drawable(mesh, geometry, material, copies, posed));
        }
      });
    } finally {
      for (const [key, material] of materials)
        if (!this.#materials.has(key)) this.#retired.push(material);
      for (const [skin, posed] of skins) if (!this.#skins.has(skin)) posed.destroy();
    }
    this.root.children = [];
    this.images.clear();
    for (const { images } of this.#materials.values()) {
      for (const image of images.values()) this.images.set(image, image.revision);
    }
    assignRoles(this.drawables);
    this.hasBlended = this.drawables.some(({ material }) => material.source.alphaMode === 'blend');
    this.#poseVersion = -1;
    this.version++;
    this.structureVersion++;
  }

  /** Returns false if the objects must be made anew. So does `#followPose`. */
  #followMaterials(): boolean {
    for (const material of this.#materials.values()) {
      if (material.isCurrent) continue;
      if (material.structure !== structureOf(material.source)) return false;
      material.update();
      this.version++;
    }
    return true;
  }

  #followPose({ poseVersion }: Scene): boolean {
    if (poseVersion === this.#poseVersion) return true;
    if (!this.#merger.isCurrent()) return false;
    const { drawables, bounds, framedBounds, origin } = this;
    for (const skin of this.#skins.values()) skin.follow();
    const moved = drawables.filter((drawable) => drawable.measure());
    const fresh = this.#poseVersion < 0;
    this.#poseVersion = poseVersion;
    if (moved.length === 0 && !fresh) return true;
    if (!fresh && moved.some(({ isDivided }) => isDivided)) return false;
    clearBounds(bounds);
    clearBounds(framedBounds);
    this.hasOutlines = this.hasGhosts = this.hasUnframed = false;
    this.root.children = [];
    for (const drawable of drawables) {
      if (!drawable.node.worldGhosted) this.root.children.push(drawable.object);
      if (isEmpty(drawable.bounds)) continue;
      includeBounds(bounds, drawable.bounds);
      if (drawable.node.worldFramed) includeBounds(framedBounds, drawable.bounds);
      else this.hasUnframed = true;
      this.hasOutlines ||= drawable.node.worldOutlined;
      this.hasGhosts ||= drawable.node.worldGhosted;
    }
    followContent(origin, this.subjectBounds);
    for (const drawable of this.#placedFrom.seeEach(origin).changed() ? drawables : moved)
      drawable.place(origin);
    this.version++;
    return true;
  }

  #followImages(): void {
    const arrived = new Set<GlImage>();
    for (const [image, revision] of this.images) {
      image.refresh();
      if (image.warning) this.shading.warn(image.warning);
      if (image.revision === revision) continue;
      this.images.set(image, image.revision);
      // Later frames of a video change only the texels.
      if (revision === 0 || image.failure) this.structureVersion++;
      arrived.add(image);
      this.version++;
    }
    for (const material of arrived.size > 0 ? this.#materials.values() : []) {
      if ([...material.images.values()].some((image) => arrived.has(image))) material.update();
    }
  }
}
