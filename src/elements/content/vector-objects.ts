// model-viewer's vectors. Each prints as the text that an attribute takes.

export interface Vector3D {
  x: number;
  y: number;
  z: number;
  toString(): string;
}

export interface Vector2D {
  u: number;
  v: number;
  toString(): string;
}

export function vector3D([x, y, z]: readonly number[]): Vector3D {
  return {
    x,
    y,
    z,
    toString() {
      return `${this.x}m ${this.y}m ${this.z}m`;
    },
  };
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
