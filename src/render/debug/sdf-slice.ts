import shader from '../../../shaders/debug/sdf-slice.wgsl';
import type { Vec4 } from '../../base/vectors.js';
import { FieldView } from './field-view.js';

/** The field's values on a plane, in front of the far half of the shaded scene. */
export default class SliceView extends FieldView {
  protected readonly shader = shader;
  readonly #plane: Vec4 = [0, 0, 0, 0];

  /** Faces the camera, so that it cuts the near half away. The shader paints this same plane. */
  get section(): Vec4 | null {
    const { field, slice, camera } = this.inputs;
    if (!field) return null;
    const { axis, share } = slice;
    const position = field.min[axis] + share * (field.max[axis] - field.min[axis]);
    camera.update();
    const { lens, worldMatrix } = camera;
    const toCamera =
      lens.type === 'orthographic' ? worldMatrix[8 + axis] : worldMatrix[12 + axis] - position;
    const side = toCamera < 0 ? -1 : 1;
    this.#plane.fill(0);
    this.#plane[axis] = side;
    this.#plane[3] = side * position;
    return this.#plane;
  }
}
