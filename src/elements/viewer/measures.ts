// What the getters return. Each prints as the attribute value that would restore it.
import type { BackendName } from '../../render/backend.js';

export interface Vector3D {
  x: number;
  y: number;
  z: number;
  toString(): string;
}

export interface SphericalPosition {
  /** Radians around the vertical axis. */
  theta: number;
  /** Radians from straight above. */
  phi: number;
  radius: number;
  toString(): string;
}

export interface Stats {
  /** What draws the element. Null while nothing does. */
  backend: BackendName | null;
  draws: number;
  triangles: number;
  gpuBytes: number;
  framesDrawn: number;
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

export function sphericalPosition([theta, phi, radius]: readonly number[]): SphericalPosition {
  return {
    theta,
    phi,
    radius,
    toString() {
      return `${this.theta}rad ${this.phi}rad ${this.radius}m`;
    },
  };
}

export function degreesOfLog(logRadians: number): number {
  return (Math.exp(logRadians) * 180) / Math.PI;
}
