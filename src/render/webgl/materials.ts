import {
  Color,
  CustomBlending,
  DoubleSide,
  FrontSide,
  type IUniform,
  MeshBasicMaterial,
  MeshPhysicalMaterial,
  NoBlending,
  OneFactor,
  type Plane,
  type Texture as ThreeTexture,
} from 'three';
import type { WarningSink } from '../../base/errors.js';
import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { ResourceScope } from '../../gpu/resource-scope.js';
import {
  PROPERTY_NAMES,
  SLOT_NAMES,
  type SlotName,
  TEXTURE_SLOTS,
} from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { Texture } from '../../scene/texture.js';
import type { Context } from './context.js';
import { limited } from './limits.js';
import { LEFT_OUT, PROPERTY_ROWS, SLOT_ROWS } from './material-rows.js';
import { editSurfaceShader, type Shader } from './shader-edits.js';
import { type GlImage, holdImage } from './textures.js';

export type SurfaceMaterial = MeshBasicMaterial | MeshPhysicalMaterial;

/** What all of one scene's materials share. */
export interface Shading {
  context: Context;
  warn: WarningSink;
  uniforms: Record<string, IUniform>;
  /** The section's planes. */
  planes: Plane[];
  /** How many maps a material has texture units for. */
  freeUnits: number;
  /** Whether frames are drawn without an image that has yet to come, rather than wait for it. */
  goesWithout(image: GlImage): boolean;
}

/** Another way to draw a surface, such as into a shadow map. */
export interface Role {
  name: string;
  /** By default it has only the base colour. `own` is the whole material, and `physical` that even if unlit. */
  shader?: 'own' | 'physical';
  takesGhosts?: boolean;
  /** Runs after each change to the source. */
  adjust?(material: SurfaceMaterial, source: Material): void;
  edit?(shader: Shader): void;
}

const SHADED: Role = { name: 'shaded', shader: 'own' };

export const isGlass = ({ transmission, unlit }: Material): boolean => transmission > 0 && !unlit;

/** Changes when the material needs other images or objects, not just other numbers. */
export function structureOf(material: Material): string {
  const { unlit, wireframe, alphaMode, specularGlossiness, textures } = material;
  const images = Object.entries(textures).map(
    ([slot, it]) => it && [slot, idOf(it.image), Object.values(it.sampler)],
  );
  return `${[unlit, wireframe, alphaMode, specularGlossiness, isGlass(material), images]}`;
}

function place(to: ThreeTexture, { uvSet, offset, scale, rotation }: Texture): void {
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  to.channel = uvSet;
  to.matrixAutoUpdate = false;
  to.matrix.set(
    cos * scale[0],
    sin * scale[1],
    offset[0],
    -sin * scale[0],
    cos * scale[1],
    offset[1],
    0,
    0,
    1,
  );
}

/** One material as one kind of mesh uses it. three is slow to switch a material between kinds. */
export class MirroredMaterial {
  readonly structure: string;
  readonly images = new Map<SlotName, GlImage>();
  readonly hasFaces: boolean;
  readonly #lit: boolean;
  readonly #roles = new Map<Role, SurfaceMaterial>();
  readonly #maps = new Map<SlotName, ThreeTexture>();
  #version = -1;

  constructor(
    private readonly shading: Shading,
    readonly source: Material,
    /** Any of the meshes that it is for. */
    private readonly mesh: Mesh,
    asEdges: boolean,
  ) {
    this.structure = structureOf(source);
    this.hasFaces = mesh.topology === 'triangles' && !asEdges;
    this.#lit = !source.unlit && (this.hasFaces || Boolean(mesh.attributes.normal));
  }

  get isCurrent(): boolean {
    return this.#version === this.source.version;
  }

  as(role = SHADED): SurfaceMaterial {
    return entryOf(this.#roles, role, () => this.#write(this.#create(role), role));
  }

  hold(resources: ResourceScope): void {
    const { context, freeUnits, warn } = this.shading;
    const { textures, name } = this.source;
    const dropped: SlotName[] = [];
    let units = 0;
    this.images.clear();
    for (const slot of this.#lit ? SLOT_NAMES : (['baseColor'] as const)) {
      const texture = textures[slot];
      if (!texture || SLOT_ROWS[slot].length === 0) continue;
      if ((units += SLOT_ROWS[slot].length) > freeUnits) dropped.push(slot);
      else {
        const { srgb } = TEXTURE_SLOTS[slot];
        this.images.set(slot, holdImage(context, resources, texture.image, srgb, texture.sampler));
      }
    }
    if (dropped.length > 0)
      warn(limited(`these textures of the material "${name}": ${dropped.join(', ')}`));
    this.#maps.clear();
    this.update();
  }

  /** Copies the source's values, and takes up the images that have arrived. */
  update(): void {
    const { source, shading } = this;
    this.#version = source.version;
    for (const [slot, image] of this.images) {
      if (image.failure || shading.goesWithout(image)) this.#maps.delete(slot);
      else
        place(
          entryOf(this.#maps, slot, () => image.createTexture()),
          source.textures[slot]!,
        );
    }
    for (const [property, name] of this.#lit ? LEFT_OUT : []) {
      if (source[property]) shading.warn(limited(`a material's ${name}`));
    }
    for (const [role, material] of this.#roles) this.#write(material, role);
  }

  destroy(): void {
    for (const material of this.#roles.values()) material.dispose();
  }

  #create(role: Role): SurfaceMaterial {
    const { source, shading, mesh } = this;
    const lit = role.shader === 'physical' || (role.shader === 'own' && this.#lit);
    const material = lit
      ? new MeshPhysicalMaterial({ flatShading: !mesh.attributes.normal })
      : new MeshBasicMaterial({ toneMapped: false });
    const flags = {
      BLENDED: source.alphaMode === 'blend',
      GLOSSINESS: source.specularGlossiness,
      HAS_DETAIL: Boolean(mesh.attributes.detail),
      NO_FACES: !this.hasFaces,
      RIBBONS: mesh.topology === 'ribbons',
    };
    // three leaves out a define that is false.
    material.defines = { ...material.defines, ...flags };
    material.vertexColors = Boolean(mesh.attributes.color);
    material.clippingPlanes = shading.planes;
    material.clipShadows = material.premultipliedAlpha = true;
    material.shadowSide = DoubleSide;
    material.transparent = flags.BLENDED;
    material.depthWrite = !flags.BLENDED;
    material.blending = flags.BLENDED ? CustomBlending : NoBlending;
    material.blendSrc = OneFactor;
    material.customProgramCacheKey = () => role.name;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, shading.uniforms);
      role.edit?.(shader);
      editSurfaceShader(shader);
    };
    return material;
  }

  #write(material: SurfaceMaterial, role: Role): SurfaceMaterial {
    const { source, mesh } = this;
    const { baseColor, emissive, emissiveStrength } = source;
    if (material instanceof MeshPhysicalMaterial) this.#writeLit(material);
    else {
      material.color.fromArray(baseColor);
      // glTF adds the emission of lines and points without normals.
      if (!source.unlit && !this.#lit)
        material.color.add(new Color(...emissive).multiplyScalar(emissiveStrength));
      material.map = this.#maps.get('baseColor') ?? null;
      material.alphaTest = source.alphaMode === 'mask' ? source.alphaCutoff : 0;
    }
    material.opacity = baseColor[3];
    // A volume has only an outside, as KHR_materials_volume says.
    const volume = isGlass(source) && source.thickness > 0;
    const hasBacks = source.doubleSided && !mesh.oneSided && !volume;
    material.side = hasBacks || mesh.topology === 'ribbons' ? DoubleSide : FrontSide;
    role.adjust?.(material, source);
    material.needsUpdate = true;
    return material;
  }

  #writeLit(material: MeshPhysicalMaterial): void {
    const { source } = this;
    for (const name of PROPERTY_NAMES) {
      const row = PROPERTY_ROWS[name];
      const value = source[name];
      if (typeof row === 'function') row(material, source);
      else if (row && typeof value === 'number') Object.assign(material, { [row]: value });
      else if (row) (material[row] as Color).fromArray(value as number[]);
    }
    for (const map of Object.values(SLOT_ROWS).flat()) Object.assign(material, { [map]: null });
    for (const [slot, texture] of this.#maps) {
      for (const map of SLOT_ROWS[slot]) Object.assign(material, { [map]: texture });
    }
  }
}
