// model-viewer's vectors. Each prints as the text that an attribute takes.

export { vector3D, type Vector3D } from '../viewer/measures.js';

export interface Vector2D {
  u: number;
  v: number;
  toString(): string;
}

export function vector2D([u, v]: readonly number[]): Vector2D {
  return {
    u,
    v,
    toString() {
      return `${this.u} ${this.v}`;
    },
  };
}
