#include "ibl/panorama.wgsl"
#include "lighting.wgsl"

// The includer binds `skybox`, `skyCube`, `skyPanorama` and `wrappingSampler`.

struct Skybox {
  // Where the panorama was taken, if it is laid on the ground.
  centre: vec3f,
  height: f32,
  domeRadius: f32,
  scale: f32,
  level: f32,
  // Of the whole picture, in an orthographic view.
  halfHeight: f32,
}

// The direction, from the panorama's centre, of where a ray meets the ground or the dome.
fn groundedDirection(start: vec3f, direction: vec3f) -> vec3f {
  let offset = start - skybox.centre;
  let along = dot(offset, direction);
  let toDome = sqrt(max(along * along - dot(offset, offset) + square(skybox.domeRadius), 0.0)) - along;
  let toGround = -(offset.y + skybox.height) / direction.y;
  let meetsGround = direction.y < 0.0 && toGround > 0.0;
  return offset + direction * select(toDome, min(toGround, toDome), meetsGround);
}

// A ring of taps hides the texels of a blurred level, which is much magnified.
fn smoothCube(direction: vec3f) -> vec3f {
  let d = normalize(direction);
  let frame = basisAround(d);
  let reach = exp2(skybox.level) / f32(textureDimensions(skyCube).x) * saturate(skybox.level) * 0.8;
  var sum = vec3f(0.0);
  for (var i = 0u; i < 6u; i++) {
    let angle = f32(i) * PI / 3.0;
    let tap = d + (frame[0] * cos(angle) + frame[1] * sin(angle)) * reach;
    sum += textureSampleLevel(skyCube, linearSampler, tap, skybox.level).rgb;
  }
  return sum / 6.0;
}

// Where the skybox is looked up for a point of the picture.
fn skyboxDirectionAt(clip: vec2f) -> vec3f {
  let across = view.shift + view.right * clip.x + view.up * clip.y;
  // Parallel rays would all see one texel, so an orthographic view gets a modest lens.
  let spread = select(1.0, 0.27 / skybox.halfHeight, view.orthographic > 0.0);
  return normalize(view.forward + across * spread);
}

// Exposed.
fn skyboxLight(origin: vec3f, towards: vec3f) -> vec3f {
  var direction = towards;
  if (skybox.height > 0.0) {
    direction = groundedDirection(origin, direction);
  }
  direction = environmentDirection(direction);
  var color = vec3f(0.0);
  if (SHARP) {
    color = textureSampleLevel(skyPanorama, wrappingSampler, panoramaUv(direction), 0.0).rgb;
  } else {
    color = smoothCube(direction);
  }
  return min(color * skybox.scale * lighting.exposure, vec3f(BRIGHTEST));
}
