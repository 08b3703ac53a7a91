// As lighting/skybox.wgsl.
#include <common>
#include <cube_uv_reflection_fragment>

uniform sampler2D sky;
uniform mat4 clipToView;
uniform mat4 viewToWorld;
// Where the panorama was taken and the dome's radius, if it is laid on the ground.
uniform vec4 dome;
uniform float height;
uniform float scale;
uniform float roughness;
uniform float turn;
// From an orthographic view's width to that of a modest lens, or 0.
uniform float spread;

varying vec2 vUv;

vec3 groundedDirection(vec3 direction) {
  vec3 offset = viewToWorld[3].xyz - dome.xyz;
  float along = dot(offset, direction);
  float toDome = sqrt(max(along * along - dot(offset, offset) + pow2(dome.w), 0.0)) - along;
  float toGround = -(offset.y + height) / direction.y;
  return offset + direction * (direction.y < 0.0 && toGround > 0.0 ? min(toGround, toDome) : toDome);
}

void main() {
  vec4 inView = clipToView * vec4(vUv * 2.0 - 1.0, -1.0, 1.0);
  vec3 d = normalize(mat3(viewToWorld) * (spread > 0.0 ? vec3(inView.xy * spread, -1.0) : inView.xyz));
  if (dome.w > 0.0) d = normalize(groundedDirection(d));
  d.xz = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * d.xz;
  #ifdef ENVMAP_TYPE_CUBE_UV
  gl_FragColor = vec4(textureCubeUV(sky, d, roughness).rgb * scale, 1.0);
  #else
  gl_FragColor = vec4(textureLod(sky, equirectUv(d), 0.0).rgb * scale, 1.0);
  #endif
  gl_FragColor = min(gl_FragColor, 60000.0);
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
}
