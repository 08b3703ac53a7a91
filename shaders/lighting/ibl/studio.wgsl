#include "cube.wgsl"

// A grey room with soft boxes all round, so that a product reads from any side.

// A square lamp whose half width is `size` at distance 1.
fn softBox(direction: vec3f, towards: vec3f, size: f32) -> f32 {
  let axis = normalize(towards);
  let across = normalize(cross(axis, vec3f(0.0, 1.0, 0.0)));
  let onPlane = abs(vec2f(dot(direction, across), dot(direction, cross(axis, across)))) / max(dot(direction, axis), 1e-3);
  let inside = 1.0 - smoothstep(vec2f(size - 0.06), vec2f(size + 0.06), onPlane);
  return inside.x * inside.y;
}

@fragment
fn studio(screen: Screen) -> @location(0) vec4f {
  let d = normalize(cubeDirection(screen.instance, screen.uv));
  let ground = 0.3 + 0.2 * d.y * d.y;
  let walls = mix(0.13, 0.3, smoothstep(0.5, 1.0, d.y));
  let room = mix(ground, walls, smoothstep(-0.35, -0.2, d.y));
  let lamps = 16.0 * softBox(d, vec3f(0.0, 0.4, 1.0), 0.16) +
    23.0 * softBox(d, vec3f(1.0, 0.6, 0.0), 0.14) +
    45.0 * softBox(d, vec3f(-1.0, 0.45, 0.55), 0.09) +
    35.0 * softBox(d, vec3f(-1.0, 0.75, -0.3), 0.09) +
    50.0 * softBox(d, vec3f(0.5, 0.3, -1.0), 0.09) +
    25.0 * softBox(d, vec3f(-0.5, 0.9, -1.0), 0.09);
  return vec4f(vec3f(room + lamps), 1.0);
}
