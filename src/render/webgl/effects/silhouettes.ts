import {
  Mesh,
  MeshBasicMaterial,
  NearestFilter,
  NoBlending,
  Object3D,
  UnsignedByteType,
} from 'three';
import fragmentShader from '../../../../shaders/webgl/silhouettes.glsl';
import type { Drawable } from '../drawable.js';
import type { Effect, Frame } from '../effect.js';
import { isGlass, type Role } from '../materials.js';
import { ORDER } from '../order.js';
import { OVER, Screen, supersamplingOf, Target } from '../screen.js';
import { edited, type Edit, painting, type Shader } from '../shader-edits.js';

/** The kinds of surface, as in silhouettes.glsl. The caps are numbered from 1. */
const PLAIN = 0;
const SILHOUETTED = 7;

/** However faint a part is, it ends where its image is all but clear. */
const CUT_OUT = '#ifdef BLENDED\nif (diffuseColor.a <= 0.03 * opacity) discard;\n#endif';

/** A face that lies in a plane of the section takes turns with its cap, so it counts as that. */
const FIND_CAP = `
  #if NUM_CLIPPING_PLANES > 0
  for (int i = NUM_CLIPPING_PLANES - 1; i >= 0; i--) {
    float beside = dot(vClipPosition, clippingPlanes[i].xyz) - clippingPlanes[i].w;
    if (kind == ${SILHOUETTED}u && abs(beside) < 1e-5 * length(vClipPosition)) kind = uint(i + 1);
  }
  #endif`;

/** A surface gives the bits of its distance and its kind, since 24 bits of depth would show false steps. */
function measuring(kind: number, absence: Edit = ['alphahash_fragment', CUT_OUT]) {
  return (shader: Shader): void => {
    const varyings = 'varying float vAlong;\nvarying vec4 vClip;\n';
    const passOn: Edit = ['fog_vertex', 'vAlong = -mvPosition.z;\nvClip = gl_Position;'];
    shader.vertexShader = varyings + edited(shader.vertexShader, [passOn]);
    shader.fragmentShader = varyings + shader.fragmentShader;
    const bytes = 'uvec4(floatBitsToUint(vAlong) & ~7u | kind) >> uvec4(0, 8, 16, 24) & 255u';
    const findKind: Edit = ['fog_fragment', `uint kind = ${kind}u;${FIND_CAP}`];
    painting(`vec4(${bytes}) / 255.0`, absence, findKind)(shader);
  };
}

const [PLAIN_ROLE, SILHOUETTED_ROLE] = [PLAIN, SILHOUETTED].map((kind): Role => ({
  name: `distance ${kind}`,
  adjust: (material) =>
    material.setValues({ transparent: false, depthWrite: true, blending: NoBlending }),
  edit: measuring(kind),
}));

function capMaterialOf(index: number, crossings: { value: unknown }): MeshBasicMaterial {
  const material = new MeshBasicMaterial({ blending: NoBlending });
  const isOpen = 'texture(crossings, vClip.xy / vClip.w * 0.5 + 0.5).a < 0.5';
  material.customProgramCacheKey = () => `cap's distance ${index}`;
  material.onBeforeCompile = (shader) => {
    shader.uniforms.crossings = crossings;
    shader.fragmentShader = `uniform sampler2D crossings;\n${shader.fragmentShader}`;
    measuring(1 + index, ['alphahash_fragment', `if (${isOpen}) discard;`])(shader);
  };
  return material;
}

const isSeeThrough = ({ material: { source } }: Drawable): boolean =>
  source.alphaMode === 'blend' || isGlass(source);

/** A file's own lines and points keep their colours, whatever node they are on. */
const getsLines = ({ node, material, mesh }: Drawable): boolean =>
  Boolean(node.silhouetted) && (material.hasFaces || mesh.topology === 'ribbons');

/** The nearest of some surfaces, and the lines that are found on them. */
class Layer {
  readonly screen: Screen;
  readonly target = new Target({
    type: UnsignedByteType,
    depthBuffer: true,
    minFilter: NearestFilter,
    magFilter: NearestFilter,
  });

  constructor(SEE_THROUGH: boolean) {
    const defines = { SEE_THROUGH };
    this.screen = new Screen({ fragmentShader, defines, transparent: SEE_THROUGH, ...OVER });
    this.screen.renderOrder = SEE_THROUGH ? ORDER.seeThroughSilhouettes : ORDER.silhouettes;
  }

  draw(frame: Frame, isChosen: (drawable: Drawable) => boolean, caps?: Object3D): void {
    const { context, mirror, eye, width, height, settings } = frame;
    const { renderer } = context;
    const scale = supersamplingOf(frame);
    this.target.bind(frame, width * scale, height * scale);
    mirror.drawAs(PLAIN_ROLE, eye, (it) => isChosen(it) && !getsLines(it));
    renderer.autoClear = false;
    try {
      mirror.drawAs(SILHOUETTED_ROLE, eye, (it) => isChosen(it) && getsLines(it));
      if (caps) renderer.render(caps, eye);
    } finally {
      renderer.autoClear = true;
    }
    const size = 2 / (eye.projectionMatrix.elements[5] * height * scale);
    this.screen.set({
      surfaces: this.target.texture,
      crossings: (caps && frame.caps?.crossings) ?? null,
      scale,
      width: mirror.shading.uniforms.lineWidth.value[1] * height * scale,
      texelSize: eye.isOrthographicCamera ? [0, size] : [size, 0],
      ink: settings.ink,
    });
  }
}

/** Silhouettes and the rims of caps, found in a picture of the surfaces' distances. */
export default class Silhouettes implements Effect {
  readonly #solids = new Layer(false);
  readonly #seeThrough = new Layer(true);
  readonly #layers = [this.#solids, this.#seeThrough];
  readonly #capMaterials: MeshBasicMaterial[] = [];
  readonly #crossings = { value: null as unknown };
  readonly object = new Object3D().add(this.#solids.screen, this.#seeThrough.screen);

  get bytes(): number {
    return this.#solids.target.bytes + this.#seeThrough.target.bytes;
  }

  prepare(frame: Frame): void {
    this.#solids.draw(frame, (it) => !isSeeThrough(it), this.#capsOf(frame));
    const isChosen = (it: Drawable): boolean => it.material.hasFaces && isSeeThrough(it);
    const { screen } = this.#seeThrough;
    screen.visible = frame.mirror.drawables.some((it) => isChosen(it) && getsLines(it));
    if (!screen.visible) return;
    this.#seeThrough.draw(frame, isChosen);
    screen.set({ solids: this.#solids.target.texture });
  }

  releaseTargets(): void {
    for (const { target } of this.#layers) target.release();
  }

  destroy(): void {
    for (const { target, screen } of this.#layers) {
      target.dispose();
      screen.destroy();
    }
    for (const material of this.#capMaterials) material.dispose();
  }

  #capsOf({ caps }: Frame): Object3D | undefined {
    if (!caps) return undefined;
    this.#crossings.value = caps.crossings;
    const root = new Object3D();
    root.children = caps.squares.map(({ geometry, matrixWorld, material: shaded }, index) => {
      const material = (this.#capMaterials[index] ??= capMaterialOf(index, this.#crossings));
      material.clippingPlanes = shaded.clippingPlanes;
      const placing = { matrixWorld, matrixWorldAutoUpdate: false };
      return Object.assign(new Mesh(geometry, material), placing);
    });
    return root;
  }
}
