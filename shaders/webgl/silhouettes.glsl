// As raster/silhouettes.wgsl, but each pixel is the mean of `scale` by `scale` texels.
uniform highp sampler2D surfaces;
// For a layer of see-through surfaces: the solid ones, which may hide them.
uniform highp sampler2D solids;
// The counts of the section's caps, at the same scale.
uniform sampler2D crossings;
uniform int scale;
// In texels.
uniform float width;
// Of a texel: at a distance of 1 in perspective, and else anywhere.
uniform vec2 texelSize;
uniform vec4 ink;

varying vec2 vUv;

const float FAR = 1e18;
const vec2 RISE = vec2(3.0, 5.0);
const float SPAN = 2.0;
const float MOST_TILT = 7.0;
// The kinds of surface. Those between them are the caps.
const uint PLAIN = 0u;
const uint SILHOUETTED = 7u;

// A distance's bits, with the kind in the last three.
uint wordIn(highp sampler2D layer, ivec2 texel) {
  uvec4 bytes = uvec4(round(texelFetch(layer, clamp(texel, ivec2(0), textureSize(layer, 0) - 1), 0) * 255.0));
  return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

uint wordAt(ivec2 texel) {
  return wordIn(surfaces, texel);
}

float distanceOf(uint word) {
  return word == 0u ? FAR : uintBitsToFloat(word);
}

float distanceAt(ivec2 texel) {
  return distanceOf(wordAt(texel));
}

// Rises from the first cap to the last, and is highest off them.
uint capOf(uint word) {
  return (word - 1u) & 7u;
}

bool isOnCap(uint word) {
  return capOf(word) < SILHOUETTED - 1u;
}

float solidAt(ivec2 texel) {
  vec4 sum = texelFetch(crossings, clamp(texel, ivec2(0), textureSize(crossings, 0) - 1), 0);
  return sum.a > 0.5 ? dot(sum, vec4(1.0, 3.1, 9.7, 30.0)) : 0.0;
}

bool isRim(ivec2 texel, uint cap, ivec2 beyond, uint capBeyond) {
  return capBeyond > cap || (capBeyond == cap && solidAt(texel) > 0.0 && solidAt(beyond) > solidAt(texel));
}

float sizeAt(float along) {
  return texelSize.x * along + texelSize.y;
}

float dropOf(vec4 run, ivec2 beyond, ivec2 direction, float size) {
  vec3 steps = run.yzw - run.xyz;
  float gap = (steps.y - max(max(steps.x, steps.z), 0.0)) / (size * width);
  if (gap <= RISE.x) return 0.0;
  ivec2 stride = direction * int(round(SPAN * width));
  ivec2 aside = ivec2(-stride.y, stride.x);
  float next = distanceAt(beyond + stride);
  float onward = max(abs(next - run.z), abs(distanceAt(beyond + 2 * stride) - next));
  float sideways = min(abs(distanceAt(beyond + aside) - run.z), abs(distanceAt(beyond - aside) - run.z));
  vec2 slope = vec2(onward, sideways) / (size * length(vec2(stride)));
  return smoothstep(RISE.x, RISE.y, gap / (1.0 + min(dot(slope, slope), MOST_TILT)));
}

float inkAt(ivec2 texel) {
  uint word = wordAt(texel);
  if ((word & 7u) == PLAIN) return 0.0;
  float along = distanceOf(word);
  float size = sizeAt(along);
  #ifdef SEE_THROUGH
  if (distanceOf(wordIn(solids, texel)) < along - size) return 0.0;
  #endif
  float found = 0.0;
  for (int i = 0; i < 8; i++) {
    ivec2 direction = ivec2(round(vec2(cos(float(i) * 0.7854), sin(float(i) * 0.7854))));
    ivec2 beyond = texel + direction;
    uint next = wordAt(beyond);
    vec4 run = vec4(0.0, distanceAt(texel - direction), along, distanceOf(next));
    for (float left = width / length(vec2(direction)); left > 0.0; left -= 1.0) {
      bool endsCap = isOnCap(word) && isRim(texel, capOf(word), beyond, capOf(next));
      next = wordAt(beyond + direction);
      run = vec4(run.yzw, distanceOf(next));
      if (dropOf(run.wzyx, beyond - direction, -direction, size) > 0.5) break;
      found = max(found, (endsCap ? 1.0 : dropOf(run, beyond, direction, size)) * min(left, 1.0));
      beyond += direction;
    }
  }
  return found;
}

// Spares most pixels the search: no step and no rim lies on a cross that spans its reach.
bool isEven(ivec2 texel) {
  uint word = wordAt(texel);
  if (isOnCap(word)) return false;
  float along = distanceOf(word);
  float least = RISE.x * width * sizeAt(along);
  for (int i = 1; i < int(ceil(1.42 * width)) + 2 * scale - 1; i++) {
    uvec4 words = uvec4(wordAt(texel + ivec2(i, 0)), wordAt(texel - ivec2(i, 0)), wordAt(texel + ivec2(0, i)), wordAt(texel - ivec2(0, i)));
    vec4 rises = vec4(distanceOf(words.x), distanceOf(words.y), distanceOf(words.z), distanceOf(words.w)) - along;
    if ((words & 7u) != uvec4(word & 7u) || any(greaterThan(abs(rises.xz + rises.yw), vec2(least)))) return false;
    if (word == 0u && i >= scale) break;
  }
  return true;
}

void main() {
  ivec2 corner = ivec2(vUv * vec2(textureSize(surfaces, 0))) / scale * scale;
  int texels = isEven(corner) ? 0 : scale * scale;
  float sum = 0.0;
  for (int i = 0; i < texels; i++) sum += inkAt(corner + ivec2(i % scale, i / scale));
  gl_FragColor = vec4(ink.rgb, ink.a * sum / float(scale * scale));
  #include <colorspace_fragment>
  gl_FragColor.rgb *= gl_FragColor.a;
}
