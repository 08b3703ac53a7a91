import type { WarningSink } from '../../../base/errors.js';
import { lazy } from '../../../base/lazy.js';
import { featureEdges } from '../../../geometry/edges.js';
import type { Mesh } from '../../../geometry/mesh.js';
import type { Result } from '../../../geometry/result.js';
import { validateMesh } from '../../../geometry/validate.js';
import { createMaterial, updateMaterial, type Material } from '../../../scene/material.js';
import type { Part } from '../../../scene/node.js';
import { prepareLinePicks } from '../../content/view-rays.js';
import type { Stage } from '../../stage.js';
import { attributeNameOf } from '../../values/attributes.js';
import { PRIMITIVE_ATTRIBUTES, SHAPE_ATTRIBUTES, SURFACE_ATTRIBUTES } from '../attribute-tables.js';
import type { TaosPrimitive } from '../elements.js';
import { touches } from './driver.js';
import { acquireMesh, releaseMesh, type SharedMesh } from './mesh-cache.js';
import { ObjectDriver } from './object-driver.js';
import { assigner } from './overrides.js';
import { reframeAfterMove } from './reframing.js';
import { forgetMaps, mapUrl, writeSurface } from './surface.js';

// Whatever is made from a mesh is shared as the mesh is.
const checkedMeshes = new WeakMap<object, Result<Mesh>>();
const edgeMeshes = new WeakMap<Mesh, Result<Mesh>>();
const tangentMeshes = new WeakMap<Mesh, Promise<Mesh>>();

function remembered<Key extends object, Value>(
  memory: WeakMap<Key, Value>,
  key: Key,
  make: (key: Key) => Value,
): Value {
  if (!memory.has(key)) memory.set(key, make(key));
  return memory.get(key)!;
}

/** Takes a mesh, or what a function of `taos-model/geometry` returned. */
function checkGeometry(geometry: Mesh | Result<Mesh>, warn: WarningSink): Mesh | undefined {
  const given = 'ok' in Object(geometry) ? (geometry as Result<Mesh>) : undefined;
  const result =
    given?.ok === false
      ? given
      : remembered(checkedMeshes, Object(given?.value ?? geometry), validateMesh);
  if (result.ok) return result.value;
  const { field, reason } = result.error;
  const message = `<taos-primitive> ignores its geometry property: ${field} ${reason}.`;
  warn({ code: 'invalid-attribute', message });
  return undefined;
}

export default class PrimitiveDriver extends ObjectDriver<typeof PRIMITIVE_ATTRIBUTES> {
  #material?: Material;
  #edgeMaterial?: Material;
  #shared?: SharedMesh;
  #mesh?: Mesh;
  readonly #disposal = new AbortController();

  constructor(element: HTMLElement, stage: Stage) {
    super(element, stage, PRIMITIVE_ATTRIBUTES);
  }

  override update(changed: Set<string>): void {
    super.update(changed);
    forgetMaps(this.given, changed);
    const isNew = !this.#mesh;
    if (isNew || touches(changed, SURFACE_ATTRIBUTES)) this.#updateMaterial();
    if (isNew || changed.has('geometry') || touches(changed, SHAPE_ATTRIBUTES)) {
      this.#setMesh(this.#chooseMesh());
      if (!isNew) reframeAfterMove(this.stage, this.node);
    }
    if (changed.has('edges') || changed.has('edgeColor')) this.#updateShape();
    if (mapUrl(this.given.normalMap)) this.#addTangents();
  }

  override dispose(): void {
    super.dispose();
    releaseMesh(this.#shared);
    this.#disposal.abort();
  }

  #updateMaterial(): void {
    // Factors multiply a map, so with a map they default to 1.
    const hasOrm = mapUrl(this.given.ormMap);
    const values = createMaterial({
      metallic: hasOrm ? 1 : SURFACE_ATTRIBUTES.metallic.initial,
      roughness: hasOrm ? 1 : SURFACE_ATTRIBUTES.roughness.initial,
    });
    writeSurface(this.given, values, assigner(values), this.stage);
    if (this.#material) updateMaterial(this.#material, values);
    else this.#material = values;
  }

  #chooseMesh(): Mesh {
    const { geometry } = this.element as TaosPrimitive;
    const own = geometry && checkGeometry(geometry, (warning) => this.stage.warn(warning));
    const previous = this.#shared;
    this.#shared = own ? undefined : acquireMesh(this.given);
    releaseMesh(previous);
    this.#shared?.refused.forEach((advice, name) => this.warnOf(attributeNameOf(name), advice));
    return own || this.#shared!.mesh;
  }

  #setMesh(mesh: Mesh): void {
    this.#mesh = mesh;
    this.#updateShape();
  }

  /** A new shape makes the renderer rebuild its draws, so it is made only if the meshes differ. */
  #updateShape(): void {
    const parts: Part[] = [{ mesh: this.#mesh!, material: this.#material! }];
    const edges = this.given.edges && remembered(edgeMeshes, this.#mesh!, featureEdges);
    if (edges && edges.ok && edges.value.attributes.position.length > 0) {
      const baseColor = this.given.edgeColor ?? PRIMITIVE_ATTRIBUTES.edgeColor.initial;
      this.#edgeMaterial ??= createMaterial({ unlit: true });
      updateMaterial(this.#edgeMaterial, {
        baseColor: [...baseColor],
        alphaMode: baseColor[3] < 1 ? 'blend' : 'opaque',
      });
      parts.push({ mesh: edges.value, material: this.#edgeMaterial });
    }
    const old = this.node.shape?.parts;
    const isSame =
      old?.length === parts.length && old.every(({ mesh }, i) => mesh === parts[i].mesh);
    if (isSame) return;
    this.node.shape = { parts };
    if (parts.at(-1)!.mesh.topology === 'lines') void prepareLinePicks(this.stage, this.node);
  }

  /** A normal map needs tangents, and a mesh written by hand seldom has them. */
  #addTangents(): void {
    const mesh = this.#mesh!;
    const { normal, uv0, tangent } = mesh.attributes;
    if (tangent || !normal || !uv0 || mesh.topology !== 'triangles') return;
    const { stage } = this;
    const { signal } = this.#disposal;
    const adding = stage.use(
      lazy(() => import('../../../geometry/mikktspace.js')),
      async ({ generateTangents }) => {
        const complete = await remembered(tangentMeshes, mesh, async () => generateTangents(mesh));
        if (this.#mesh === mesh && !signal.aborted) this.#setMesh(complete);
        stage.invalidate();
        return complete;
      },
      signal,
    );
    void adding.then((complete) => complete || stage.retryLater(this.#retryTangents));
  }

  readonly #retryTangents = (): void => {
    if (!this.#disposal.signal.aborted) this.#addTangents();
  };
}
