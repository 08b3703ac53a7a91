// Where three's shaders depart from glTF, or from the WebGPU picture, they are edited to agree.
import { ShaderChunk, type WebGLProgramParametersWithUniforms } from 'three';
import ambientLight from '../../../shaders/webgl/surface-ambient.glsl';
import fragmentFunctions from '../../../shaders/webgl/surface-fragment.glsl';
import vertexFunctions from '../../../shaders/webgl/surface-vertex.glsl';

export type Shader = WebGLProgramParametersWithUniforms;
type Chunk = keyof typeof ShaderChunk;

/** A chunk, and what to put in its place, in which `$&` is the chunk. With `find`, only that text of it. */
export type Edit = [chunk: Chunk, replacement: string, find?: string];

/** An edit whose chunk the shader does not include is passed over. */
export function edited(source: string, edits: Edit[]): string {
  const chunks = new Map<string, string>();
  for (const [chunk, replacement, find] of edits) {
    const text = chunks.get(chunk) ?? ShaderChunk[chunk];
    if (find && !text.includes(find)) throw new Error(`three's ${chunk} no longer has "${find}".`);
    chunks.set(chunk, text.replace(find ?? /^[^]*/, find ? replacement : `\n${replacement}\n`));
  }
  return source.replace(/#include <(\w+)>/g, (line, chunk: string) => chunks.get(chunk) ?? line);
}

/** At a pixel's centre, a sliver that was cut away may seem to lie on the plane's other side. */
const AT_CENTROID = ['centroid $&', 'varying vec3 vClipPosition'] as const;

const FINISH_VERTEX = `$&
  mat4 toView = modelViewMatrix;
  #ifdef USE_INSTANCING
  toView *= instanceMatrix;
  #endif
  #ifdef USE_SKINNING
  toView *= skinMatrix;
  #endif
  finishVertex(mvPosition, toView);`;

const SUN_SHADOW =
  'getShadow( directionalShadowMap[ i ], directionalLightShadow.shadowMapSize, directionalLightShadow.shadowIntensity, directionalLightShadow.shadowBias, directionalLightShadow.shadowRadius, vDirectionalShadowCoord[ i ] )';

/** A light of negative colour only holds a finer map for the sun that follows it. See lights.ts. */
const CASCADED_SUN = `
  inMap = abs(vDirectionalShadowCoord[ i ].xy - 0.5);
  if (sunlit < 0.0 && (directLight.color.r >= 0.0 || max(inMap.x, inMap.y) < 0.485)) sunlit = ${SUN_SHADOW};
  isCascade = directLight.color.r < 0.0;
  directLight.color *= isCascade ? 0.0 : sunlit;
  if (!isCascade) sunlit = -1.0;`;

const VERTEX_EDITS: Edit[] = [
  ['common', `$&\n${vertexFunctions}`],
  ['beginnormal_vertex', '$&\nobjectNormal = usableNormal(objectNormal);'],
  ['defaultnormal_vertex', 'normalUnder(instanceMatrix, objectNormal)', 'im * transformedNormal'],
  [
    'defaultnormal_vertex',
    'mat3(viewMatrix) * normalUnder(modelMatrix, transformedNormal)',
    'normalMatrix * transformedNormal',
  ],
  // A mirrored object's bitangents point the other way.
  ['normal_vertex', 'tangent.w * handednessOf(modelMatrix)', 'tangent.w'],
  ['clipping_planes_pars_vertex', ...AT_CENTROID],
  ['project_vertex', FINISH_VERTEX],
];

const FRAGMENT_EDITS: Edit[] = [
  ['common', `$&\n${fragmentFunctions}`],
  [
    'roughnessmap_fragment',
    'float roughnessFactor = ROUGHNESS;',
    'float roughnessFactor = roughness;',
  ],
  // three takes what scatters many times from the diffuse light, which brightens a rough metal.
  [
    'lights_physical_pars_fragment',
    'multiScattering * radiance',
    'multiScattering * cosineWeightedIrradiance',
  ],
  // three's floor of 10 cm would dim a lamp in a small model.
  ['lights_pars_begin', 'decayExponent ), 1e-12 )', 'decayExponent ), 0.01 )'],
  [
    'lights_pars_begin',
    'saturate( 1.0 - pow4( lightDistance / cutoffDistance ) )',
    'pow2( saturate( 1.0 - pow4( lightDistance / cutoffDistance ) ) )',
  ],
  ['lights_pars_begin', 'coneFalloff(', 'smoothstep('],
  // The product of two steps across a very small face would come to zero.
  ['normal_fragment_begin', 'cross(normalize(fdx), normalize(fdy))', 'cross( fdx, fdy )'],
  // In glTF, v runs down the image.
  ['normalmap_pars_fragment', 'T * scale, -B * scale', 'T * scale, B * scale'],
  [
    'lights_physical_pars_fragment',
    '$& * enteringShare(material.specularColor, directLight.direction, geometryViewDir)',
    'reflectedLight.directDiffuse += irradiance',
  ],
  // three looks from a point even in an orthographic view.
  [
    'transmission_fragment',
    'inverseTransformDirection(geometryViewDir, viewMatrix)',
    'normalize( cameraPosition - pos )',
  ],
  // A tap that crosses to another face of the cube meets another depth.
  ['shadowmap_pars_fragment', 'float viewSpaceZ = 0.994 *', 'float viewSpaceZ ='],
  [
    'lights_fragment_begin',
    '$&\nvec2 inMap;\nbool isCascade;\nfloat sunlit = -1.0;',
    'IncidentLight directLight;',
  ],
  [
    'lights_fragment_begin',
    CASCADED_SUN,
    `directLight.color *= ( directLight.visible && receiveShadow ) ? ${SUN_SHADOW} : 1.0;`,
  ],
  ['clipping_planes_pars_fragment', ...AT_CENTROID],
  ['lights_fragment_maps', ambientLight],
  [
    'lights_physical_fragment',
    'material.roughness = antialiasedRoughness(roughnessFactor, nonPerturbedNormal);',
    'material.roughness += geometryRoughness;',
  ],
  [
    'lights_physical_fragment',
    'material.clearcoatRoughness = antialiasedRoughness(material.clearcoatRoughness, nonPerturbedNormal);',
    'material.clearcoatRoughness += geometryRoughness;',
  ],
  ['aomap_fragment', '#ifdef STANDARD', '#if defined( USE_ENVMAP ) && defined( STANDARD )'],
  [
    'aomap_fragment',
    'ambientOcclusion, pow2( material.roughness ) )',
    'ambientOcclusion, material.roughness )',
  ],
  ['transmission_fragment', 'n, v, roughnessFactor', 'n, v, material.roughness'],
  [
    'transmission_pars_fragment',
    'backdropFrom(textureLod(transmissionSamplerMap, fragCoord, 0.0), textureBicubic(transmissionSamplerMap, fragCoord, max(lod - 0.5, 0.0)), lod)',
    'textureBicubic( transmissionSamplerMap, fragCoord.xy, lod )',
  ],
  [
    'transmission_pars_fragment',
    'pageShare = ( 1.0 - F ) * transmittance * ( 1.0 - transmittedLight.a );\n$&',
    'float transmittanceFactor',
  ],
  ['transmission_pars_fragment', 'vec4 transmittedLight = vec4( 0.0 );', 'vec4 transmittedLight;'],
  ['opaque_fragment', 'gl_FragColor = finishSurface(outgoingLight, diffuseColor.a, TRANSMISSION);'],
];

export function editSurfaceShader(shader: Shader): void {
  shader.vertexShader = edited(shader.vertexShader, VERTEX_EDITS);
  shader.fragmentShader = edited(shader.fragmentShader, FRAGMENT_EDITS);
}

/** An edit by which a surface gives `color` as it is. `gl_FragColor` holds its shading until then. */
export function painting(color: string, ...more: Edit[]): (shader: Shader) => void {
  return (shader) => {
    shader.fragmentShader = edited(shader.fragmentShader, [
      ['tonemapping_fragment', ''],
      ['colorspace_fragment', ''],
      ['premultiplied_alpha_fragment', `gl_FragColor = ${color};`],
      ...more,
    ]);
  };
}
