import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../base/vectors.js';
import type { Pointer } from './gestures.js';
import type { Surface } from './placement.js';

/** A phone is held nearly upright, so the floor is looked for this far below the view's middle. */
const FLOOR_DIP = (20 * Math.PI) / 180;

function columnOf(matrix: Float32Array, column: number): Vec3 {
  return [matrix[4 * column], matrix[4 * column + 1], matrix[4 * column + 2]];
}

/** Hit testing is an optional feature, and a request may also fail as the session ends. */
async function ifGranted<Source>(
  request: () => Promise<Source> | undefined,
): Promise<Source | undefined> {
  try {
    return await request();
  } catch {
    return undefined;
  }
}

/** Reads a session's hit tests, fingers and controllers as plain geometry in `room`. */
export class Input {
  readonly #session: XRSession;
  readonly #room: XRReferenceSpace;
  /** The sources between `selectstart` and `selectend`, each with any hit test along its ray. */
  readonly #pressed = new Map<XRInputSource, XRHitTestSource | undefined>();
  #search?: XRHitTestSource;
  #touches?: XRTransientInputHitTestSource;

  constructor(session: XRSession, room: XRReferenceSpace) {
    this.#session = session;
    this.#room = room;
    session.addEventListener('selectstart', ({ inputSource }) => void this.#press(inputSource));
    session.addEventListener('selectend', ({ inputSource }) => this.#release(inputSource));
    session.addEventListener('inputsourceschange', ({ removed }) => {
      for (const source of removed) this.#release(source);
    });
  }

  async startHitTests(onWall: boolean): Promise<void> {
    const session = this.#session;
    const space = await session.requestReferenceSpace('viewer');
    const dip = onWall ? 0 : FLOOR_DIP;
    const direction = { x: 0, y: -Math.sin(dip), z: -Math.cos(dip), w: 0 };
    [this.#search, this.#touches] = await Promise.all([
      ifGranted(() =>
        session.requestHitTestSource?.({ space, offsetRay: new XRRay(new DOMPoint(), direction) }),
      ),
      ifGranted(() =>
        session.requestHitTestSourceForTransientInput?.({ profile: 'generic-touchscreen' }),
      ),
    ]);
  }

  /** False once the search has ended, or if the device cannot find surfaces. */
  get searching(): boolean {
    return !!this.#search;
  }

  surfaceAhead(frame: XRFrame): Surface | undefined {
    return this.#search && this.#nearest(frame.getHitTestResults(this.#search));
  }

  endSearch(): void {
    this.#search?.cancel();
    this.#search = undefined;
  }

  pointers(frame: XRFrame, view: XRView): Pointer[] {
    if (this.#pressed.size === 0) return [];
    // Only the first finger raises `selectstart`.
    const fingers = [...this.#session.inputSources].filter(
      ({ targetRayMode }) => targetRayMode === 'screen',
    );
    const touches = this.#touches && frame.getHitTestResultsForTransientInput(this.#touches);
    return [...new Set([...this.#pressed.keys(), ...fingers])].flatMap((source): Pointer[] => {
      const matrix = frame.getPose(source.targetRaySpace, this.#room)?.transform.matrix;
      if (!matrix) return [];
      const origin = columnOf(matrix, 3);
      const direction = vec3.negate([0, 0, 0], columnOf(matrix, 2)) as Vec3;
      const seen = vec3.add([0, 0, 0], origin, direction);
      vec3.transformMat4(seen, seen, view.transform.inverse.matrix);
      const spread = view.projectionMatrix[0] / Math.max(-seen[2], 0.1);
      const along = this.#pressed.get(source);
      const results = along
        ? frame.getHitTestResults(along)
        : touches?.find(({ inputSource }) => inputSource === source)?.results;
      return [
        {
          id: source,
          ray: { origin, direction },
          spot: [seen[0] * spread, seen[1] * spread],
          surface: results && this.#nearest(results),
        },
      ];
    });
  }

  /** A hit's pose has the surface's normal as its Y axis. */
  #nearest([result]: readonly XRHitTestResult[]): Surface | undefined {
    const matrix = result?.getPose(this.#room)?.transform.matrix;
    return matrix && { point: columnOf(matrix, 3), normal: columnOf(matrix, 1) };
  }

  async #press(source: XRInputSource): Promise<void> {
    this.#pressed.set(source, undefined);
    if (source.targetRayMode === 'screen') return;
    const space = source.targetRaySpace;
    const along = await ifGranted(() => this.#session.requestHitTestSource?.({ space }));
    if (this.#pressed.has(source) && !this.#pressed.get(source)) this.#pressed.set(source, along);
    else along?.cancel();
  }

  #release(source: XRInputSource): void {
    this.#pressed.get(source)?.cancel();
    this.#pressed.delete(source);
  }
}
