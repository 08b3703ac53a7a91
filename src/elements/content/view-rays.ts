import { mat4, vec3 } from 'gl-matrix';
import { lazy } from '../../base/lazy.js';
import { identityMatrix, type Vec2, type Vec3 } from '../../base/vectors.js';
import type { SceneNode } from '../../scene/node.js';
import { pick, type Hit, type Ray } from '../../scene/picking.js';
import type { pick as pickWithLines } from '../../scene/picking/lines.js';
import type { Stage } from '../stage.js';

// Conversions between the page, the element's content box in CSS pixels, and scene space.

/** How many metres the element's height spans at a depth. */
export function viewHeightAt({ camera: { lens } }: Stage, depth: number): number {
  return (
    2 * (lens.type === 'perspective' ? Math.tan(lens.fieldOfView / 2) * depth : lens.halfHeight)
  );
}

/** The browser undoes the CSS transforms, perspective and zoom when it works out `offsetX`. */
export function pixelAtClientPoint({ overlay }: Stage, clientX: number, clientY: number): Vec2 {
  const probe = new PointerEvent('taos-locate', { clientX, clientY });
  let offset: Vec2 = [NaN, NaN];
  const measure = (): void => void (offset = [probe.offsetX, probe.offsetY]);
  // It covers the picture, also while that fills the screen in a WebXR session.
  overlay.addEventListener(probe.type, measure, { once: true });
  overlay.dispatchEvent(probe);
  return offset;
}

/** The ray that is seen at a pixel. It starts on the near plane. */
export function rayAtPixel(stage: Stage, x: number, y: number): Ray {
  const { camera, width, height } = stage;
  camera.update();
  const { lens, worldMatrix } = camera;
  const pointAtDepth = (depth: number): Vec3 => {
    const spread = viewHeightAt(stage, depth) / height;
    const point: Vec3 = [(x - width / 2) * spread, (height / 2 - y) * spread, -depth];
    return vec3.transformMat4(point, point, worldMatrix) as Vec3;
  };
  const origin = pointAtDepth(lens.near);
  const further = pointAtDepth(lens.near + Math.max(Math.abs(lens.near), 1));
  return {
    origin,
    direction: vec3.normalize(further, vec3.subtract(further, further, origin)) as Vec3,
  };
}

const view = identityMatrix();

/** Where a point is seen: x and y in pixels, and its depth in front of the camera in metres. */
export function project(stage: Stage, point: Vec3, out: Vec3): Vec3 {
  const { camera, width, height } = stage;
  camera.update();
  vec3.transformMat4(out, point, mat4.invert(view, camera.worldMatrix) ?? view);
  const depth = -out[2];
  const scale = height / viewHeightAt(stage, depth);
  return vec3.set(out, width / 2 + out[0] * scale, height / 2 - out[1] * scale, depth) as Vec3;
}

/** A sheet that stands for a shadow is the only kind of node in a model that is not framed. */
export function isSolid({ model }: Stage, node: SceneNode): boolean {
  return node.framed || !model?.nodes.includes(node);
}

/** How far beside a line it is still picked, in CSS pixels. */
const LINE_SLACK = 2;

let picker: typeof pickWithLines = pick;

/** Resolves once picks find the lines at or below a node, if it has any. */
export async function prepareLinePicks(stage: Stage, root?: SceneNode): Promise<void> {
  if (picker !== pick) return;
  let hasLines = false;
  root?.traverse(({ shape }) => {
    hasLines ||= !!shape?.parts.some(({ mesh }) => /lines|ribbons/.test(mesh.topology));
  });
  if (!hasLines) return;
  await stage.use(
    lazy(() => import('../../scene/picking/lines.js')),
    (code) => (picker = code.pick),
  );
}

/** How wide a ray is that covers `pixels` on screen: where it starts, and more for each metre. */
export function widthOfRay(stage: Stage, pixels: number): [radius: number, spread: number] {
  const [start, further] = [0, 1].map((more) => viewHeightAt(stage, stage.camera.lens.near + more));
  return [(start * pixels) / stage.height, ((further - start) * pixels) / stage.height];
}

export function hitAtPixel(stage: Stage, x: number, y: number): Hit | null {
  if (!(x >= 0 && y >= 0 && x < stage.width && y < stage.height)) return null;
  const [lineRadius, lineSpread] = widthOfRay(
    stage,
    (stage.values.lineWidth ?? 1) / 2 + LINE_SLACK,
  );
  return picker(stage.scene, rayAtPixel(stage, x, y), {
    section: stage.settings.section,
    accept: (node) => isSolid(stage, node),
    lineRadius,
    lineSpread,
  });
}

/** What is drawn at a point of the viewport. */
export function hitAtClientPoint(stage: Stage, clientX: number, clientY: number): Hit | null {
  if (!Number.isFinite(+clientX + +clientY)) return null;
  return hitAtPixel(stage, ...pixelAtClientPoint(stage, clientX, clientY));
}
