// As lighting/skybox.wgsl.
#include <common>

uniform sampler2D panorama;
uniform samplerCube cube;
uniform bool sharp;
uniform mat4 clipToView;
uniform mat4 viewToWorld;
// Where the panorama was taken and the dome's radius, if it is laid on the ground.
uniform vec4 dome;
uniform float height;
uniform float scale;
uniform float level;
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

// A ring of taps hides the texels of a blurred level, which is much magnified.
vec3 smoothCube(vec3 d) {
  vec3 across = normalize(cross(d, abs(d.y) < 0.999 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
  float reach = exp2(level) / float(textureSize(cube, 0).x) * saturate(level) * 0.8;
  vec3 sum = vec3(0.0);
  for (float angle = 0.0; angle < 6.0; angle += PI / 3.0) {
    sum += textureLod(cube, d + (across * cos(angle) + cross(d, across) * sin(angle)) * reach, level).rgb;
  }
  return sum / 6.0;
}

void main() {
  vec4 inView = clipToView * vec4(vUv * 2.0 - 1.0, -1.0, 1.0);
  vec3 d = normalize(mat3(viewToWorld) * (spread > 0.0 ? vec3(inView.xy * spread, -1.0) : inView.xyz));
  if (dome.w > 0.0) d = normalize(groundedDirection(d));
  d.xz = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * d.xz;
  vec2 uv = equirectUv(d);
  vec3 color = sharp ? textureLod(panorama, vec2(uv.x, 1.0 - uv.y), 0.0).rgb : smoothCube(d);
  gl_FragColor = vec4(min(color * scale, 60000.0), 1.0);
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
}
