import { mat4, vec3, vec4 } from 'gl-matrix';
import { identityMatrix, type Vec2, type Vec3, type Vec4 } from '../base/vectors.js';
import type { Bounds } from '../geometry/bounds.js';
import { BindGroupCache } from '../gpu/bind-group-cache.js';
import type { Gpu } from '../gpu/gpu.js';
import { type Camera, projectionMatrix } from '../scene/camera.js';
import { planesOf, type Section } from '../scene/section.js';
import type { GpuScene } from './gpu-scene/gpu-scene.js';

/** Four floats a row, as `View` in shaders/common/view.wgsl. */
const UNIFORM_LENGTH = 68;
const LOD_ERROR = 40;
const PLANE_COUNT = 42;
const PLANES = 44;

export function viewLayout(gpu: Gpu): GPUBindGroupLayout {
  return gpu.layout(['uniform', 'storage', 'storage', 'vertexStorage', 'vertexStorage']);
}

/** A camera's matrices and uniform. Its space is the world's, less the content's origin. */
export class View {
  /** Set before `update`. The jitter is in pixels. */
  readonly jitter: Vec2 = [0, 0];
  still = false;
  /** As in the settings. */
  lineWidth = 0;
  /** The frame has one pixel for every four of the still picture. */
  interleaved = false;
  /** The part of the whole picture that is drawn: its centre and half size, in clip units. */
  readonly tile: Vec4 = [0, 0, 1, 1];

  /** In pixels. */
  readonly size: Vec2 = [0, 0];
  readonly eye: Vec3 = [0, 0, 0];
  readonly forward: Vec3 = [0, 0, -1];
  readonly viewMatrix = identityMatrix();
  readonly projection = identityMatrix();
  /** Without the jitter. */
  readonly viewProjection = identityMatrix();
  readonly buffer: GPUBuffer;
  bindGroup!: GPUBindGroup;

  readonly #groups: BindGroupCache;
  readonly #uniform = new Float32Array(UNIFORM_LENGTH);
  readonly #right: Vec3 = [1, 0, 0];
  readonly #up: Vec3 = [0, 1, 0];
  readonly #target: Vec3 = [0, 0, 0];

  constructor(
    private readonly gpu: Gpu,
    private readonly gpuScene: GpuScene,
  ) {
    this.buffer = gpu.uniformBuffer(UNIFORM_LENGTH * 4);
    this.#groups = new BindGroupCache(gpu, viewLayout(gpu));
  }

  /** `across` and `down` stretch the tile to the right and downwards. */
  setTile(tile: Vec4, across: number, down: number): void {
    const width = tile[2] * across;
    const height = tile[3] * down;
    vec4.set(this.tile, tile[0] - tile[2] + width, tile[1] + tile[3] - height, width, height);
  }

  update(camera: Camera, width: number, height: number, section: Section | null): void {
    this.#placeAt(camera);
    const { projection, tile, eye, forward } = this;
    projectionMatrix(projection, camera.lens, (width / tile[2]) * (tile[3] / height));
    const halfWidth = 1 / projection[0];
    const halfHeight = 1 / projection[5];
    for (let column = 0; column < 16; column += 4) {
      const w = projection[column + 3];
      projection[column] = (projection[column] - tile[0] * w) / tile[2];
      projection[column + 1] = (projection[column + 1] - tile[1] * w) / tile[3];
    }
    mat4.multiply(this.viewProjection, projection, this.viewMatrix);

    const uniform = this.#uniform;
    const { origin, instances, materials, poses, drawLists } = this.gpuScene;
    uniform.set(this.viewProjection);
    for (let i = 0; i < 3; i++) {
      const right = this.#right[i] * halfWidth;
      const up = this.#up[i] * halfHeight;
      uniform[16 + i] = eye[i];
      uniform[20 + i] = forward[i];
      uniform[24 + i] = right * tile[2];
      uniform[28 + i] = up * tile[3];
      uniform[32 + i] = right * tile[0] + up * tile[1];
    }
    uniform[19] = Number(camera.lens.type === 'orthographic');
    // Averaged frames supersample textures too, so they can read sharper mip levels.
    uniform[23] = this.still ? -0.75 - Number(this.interleaved) : 0;
    uniform[27] = projection[10];
    uniform[31] = projection[14];
    uniform[35] = Number(this.still);
    uniform[36] = this.size[0] = width;
    uniform[37] = this.size[1] = height;
    uniform[38] = (2 * this.jitter[0]) / width;
    uniform[39] = (2 * this.jitter[1]) / height;
    uniform[LOD_ERROR] = 0;
    uniform[41] = Math.max((this.lineWidth * height) / tile[3], 1);
    uniform[PLANE_COUNT] = 0;
    if (section) this.#writePlanes(section, origin);
    this.gpu.device.queue.writeBuffer(this.buffer, 0, uniform);
    this.bindGroup = this.#groups.of(
      this.buffer,
      instances.current.buffer,
      materials.table.buffer,
      poses.buffer,
      drawLists.buffer,
    );
  }

  /** Call after `update`, if the view shows levels of detail. */
  setLodError(pixels: number): void {
    this.#uniform[LOD_ERROR] = pixels;
    this.gpu.device.queue.writeBuffer(this.buffer, 0, this.#uniform);
  }

  /** The frustum test. False only if the box, in world space, is wholly beyond one side of the view. */
  intersectsFrustum({ min, max }: Bounds): boolean {
    if (!(min[0] <= max[0])) return false;
    const matrix = this.viewProjection;
    const { origin } = this.gpuScene;
    for (let side = 0; side < 4; side++) {
      const row = side >> 1;
      // A little wide, to allow for the jitter.
      const sign = side & 1 ? 0.98 : -0.98;
      let farthest = matrix[15] + sign * matrix[12 + row];
      for (let axis = 0; axis < 3; axis++) {
        const slope = matrix[axis * 4 + 3] + sign * matrix[axis * 4 + row];
        farthest += slope * ((slope > 0 ? max[axis] : min[axis]) - origin[axis]);
      }
      if (farthest < 0) return false;
    }
    return true;
  }

  /** Sets `out` to a rectangle that holds the box: left, top, right and bottom, from 0 to 1. */
  extentOf({ min, max }: Bounds, out: Vec4): Vec4 {
    const m = this.viewProjection;
    const { origin } = this.gpuScene;
    vec4.set(out, 1, 1, 0, 0);
    for (let corner = 0; corner < 8 && min[0] <= max[0]; corner++) {
      const x = (corner & 1 ? max : min)[0] - origin[0];
      const y = (corner & 2 ? max : min)[1] - origin[1];
      const z = (corner & 4 ? max : min)[2] - origin[2];
      const w = m[3] * x + m[7] * y + m[11] * z + m[15];
      if (!(w > 0)) return vec4.set(out, 0, 0, 1, 1) as Vec4;
      const u = 0.5 + (m[0] * x + m[4] * y + m[8] * z + m[12]) / (2 * w);
      const v = 0.5 - (m[1] * x + m[5] * y + m[9] * z + m[13]) / (2 * w);
      vec4.set(
        out,
        Math.min(out[0], u),
        Math.min(out[1], v),
        Math.max(out[2], u),
        Math.max(out[3], v),
      );
    }
    return out;
  }

  destroy(): void {
    this.buffer.destroy();
  }

  #writePlanes(section: Section, origin: Vec3): void {
    for (const plane of planesOf(section)) {
      plane[3] -= vec3.dot(plane, origin);
      this.#uniform.set(plane, PLANES + 4 * this.#uniform[PLANE_COUNT]++);
    }
  }

  /** Takes the camera's position and direction, but not its scale. */
  #placeAt({ worldMatrix }: Camera): void {
    const { eye, forward } = this;
    const up = this.#up;
    for (let i = 0; i < 3; i++) {
      eye[i] = worldMatrix[12 + i] - this.gpuScene.origin[i];
      forward[i] = -worldMatrix[8 + i];
      up[i] = worldMatrix[4 + i];
    }
    vec3.normalize(forward, forward);
    vec3.normalize(this.#right, vec3.cross(this.#right, forward, up));
    vec3.cross(up, this.#right, forward);
    mat4.lookAt(this.viewMatrix, eye, vec3.add(this.#target, eye, forward), up);
  }
}
