import type { Watch } from '../base/watch.js';
import type { Camera } from '../scene/camera.js';
import type { Scene } from '../scene/scene.js';

/** Has `watch` see the camera, and those of the surroundings' values that change smoothly. */
export function seeViewpoint(watch: Watch, scene: Scene, camera: Camera): void {
  const { lens } = camera;
  watch.seeEach(camera.worldMatrix).see(lens.near).see(lens.far);
  watch.see(lens.type === 'perspective' ? lens.fieldOfView : lens.halfHeight);
  watch.see(scene.environmentIntensity).see(scene.environmentRotation);
  watch.see(scene.skyboxBlur).see(scene.skyboxHeight);
  watch.see(scene.shadowIntensity).see(scene.shadowSoftness);
  watch.seeEach(scene.groundBounds?.min).seeEach(scene.groundBounds?.max);
}
