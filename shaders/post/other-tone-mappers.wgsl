fn reinhardToneMap(light: vec3f) -> vec3f {
  return light / (1.0 + light);
}

// Stephen Hill's fit, brightened as other viewers do.
fn acesToneMap(light: vec3f) -> vec3f {
  let toAces = mat3x3f(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  let fromAces = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  let v = toAces * light / 0.6;
  return fromAces * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081));
}

// Troy Sobotka's AgX in Rec. 2020, with Benjamin Wrensch's polynomial for its curve.
fn agxToneMap(light: vec3f) -> vec3f {
  let toWide = mat3x3f(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.088, 0.0433, 0.0113, 0.8956);
  let fromWide = mat3x3f(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);
  let inset = mat3x3f(0.85663, 0.13732, 0.1119, 0.09512, 0.76124, 0.0768, 0.04825, 0.10144, 0.8113);
  let outset = mat3x3f(1.1271, -0.14133, -0.14133, -0.11061, 1.15782, -0.11061, -0.01649, -0.01649, 1.25194);
  let x = saturate((log2(max(inset * (toWide * light), vec3f(1e-10))) + 12.47393) / 16.5);
  let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  return fromWide * pow(max(outset * curve, vec3f(1e-10)), vec3f(2.2));
}

// Hejl and Burgess-Dawson.
fn cineonToneMap(light: vec3f) -> vec3f {
  let x = max(light - 0.004, vec3f(1e-10));
  return pow(x * (6.2 * x + 0.5) / (x * (6.2 * x + 1.7) + 0.06), vec3f(2.2));
}

// `TONE_MAPPER` is an index into TONE_MAPPINGS in src/render/settings.ts.
fn toneMap(light: vec3f) -> vec3f {
  switch (TONE_MAPPER) {
    case 1: { return acesToneMap(light); }
    case 2: { return agxToneMap(light); }
    case 3: { return cineonToneMap(light); }
    case 4: { return reinhardToneMap(light); }
    default: { return light; }
  }
}
