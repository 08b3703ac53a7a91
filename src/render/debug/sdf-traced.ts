import shader from '../../../shaders/debug/sdf-traced.wgsl';
import { FieldView } from './field-view.js';

/** The field's zero surface, sphere-traced, in place of the scene. */
export default class TracedView extends FieldView {
  protected readonly shader = shader;
  readonly replacesScene = true;
}
