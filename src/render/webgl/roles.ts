// The ways in which every scene's surfaces are drawn, besides being shaded.
import { DoubleSide } from 'three';
import { SOLID_ALPHA } from '../../scene/material.js';
import type { Drawable } from './drawable.js';
import { ORDER } from './order.js';
import { isGlass, type Role } from './materials.js';
import { edited } from './shader-edits.js';

/** The solid texels of a blended surface hide what is behind them, but not a decal in their plane. */
const SOLID: Role = {
  name: 'solid',
  adjust(material) {
    material.setValues({
      transparent: false,
      colorWrite: false,
      depthWrite: true,
      alphaTest: SOLID_ALPHA,
    });
    material.setValues({ polygonOffset: true, polygonOffsetFactor: 0.5, polygonOffsetUnits: 4 });
  },
};

/** three's glass shows only what is opaque, so a blended surface passes as that, for the glass alone. */
const BEHIND_GLASS: Role = {
  name: 'behind glass',
  shader: 'own',
  adjust(material) {
    material.transparent = false;
    // No other target of a scene has mipmaps.
    material.onBeforeRender = (renderer) => {
      material.colorWrite = renderer.getRenderTarget()?.texture.generateMipmaps === true;
    };
  },
};

/** SwiftShader gets a face's depth wrong if a corner is all but abreast of the light. */
const KEEP_CLEAR = `
  float least = 0.003 * length(mvPosition.xy);
  if (abs(gl_Position.w) < least && projectionMatrix[2][3] != 0.0) {
    gl_Position = projectionMatrix * vec4(mvPosition.xy, least, 1.0);
  }`;

/** three gives it the map, the cutoff and the planes of the object's own material. */
const SHADOW: Role = {
  name: 'shadow',
  adjust(material) {
    material.setValues({ colorWrite: false, depthWrite: true, side: DoubleSide });
  },
  edit(shader) {
    shader.vertexShader = edited(shader.vertexShader, [['logdepthbuf_vertex', KEEP_CLEAR]]);
    shader.fragmentShader = edited(shader.fragmentShader, [
      // As far as the filter reaches, in texels.
      [
        'logdepthbuf_fragment',
        'gl_FragDepth = gl_FragCoord.z + 3.5 * fwidth(gl_FragCoord.z) + 2e-6;',
      ],
      ['alphahash_fragment', '#ifdef BLENDED\nif (diffuseColor.a < 0.5) discard;\n#endif'],
    ]);
  },
};

/** Gives each object the materials that it needs besides its own. */
export function assignRoles(drawables: Drawable[]): void {
  const hasGlass = drawables.some(({ material }) => isGlass(material.source));
  for (const { object, material } of drawables) {
    const blended = material.source.alphaMode === 'blend';
    if (blended) object.renderOrder = ORDER.blended;
    if (!material.hasFaces || isGlass(material.source)) continue;
    object.castShadow = true;
    object.customDepthMaterial = object.customDistanceMaterial = material.as(SHADOW);
    if (!blended) continue;
    object.material = [material.as(), material.as(SOLID)];
    if (hasGlass) object.material.push(material.as(BEHIND_GLASS));
  }
}
