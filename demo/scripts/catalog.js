// What the inspector and the playground offer.

export const MODELS = {
  Robot: { src: 'models/robot.glb', alt: 'A friendly robot' },
  Chair: { src: 'models/chair.glb', alt: 'A velvet armchair' },
  Gearbox: { src: 'models/gearbox.glb', alt: 'A motor and its gearbox' },
  Bottle: { src: 'models/bottle.glb', alt: 'A glass bottle' },
};

/** Each value of `debug`, with its label and what it shows. */
export const DEBUG_VIEWS = {
  field: {
    'sdf-slice': ['Slice', 'Distance to the surface: blue inside, orange outside.'],
    'sdf-surface': ['Surface', 'Where the distance is zero, sphere-traced.'],
    'sdf-gradient': ['Gradient', 'The way out of the field, as a colour.'],
    'sdf-steps': ['Steps', 'Brighter rays took more steps to trace.'],
  },
  surface: {
    '': ['Shaded', 'The finished picture.'],
    'base-color': ['Colour', 'The base colour, unlit.'],
    normal: ['Normal', 'The way each point faces, as a colour.'],
    roughness: ['Roughness', 'Black is polished and white is matt.'],
    metallic: ['Metallic', 'White is metal.'],
    occlusion: ['Occlusion', 'The shade that the material carries.'],
    emissive: ['Emissive', 'What glows by itself.'],
    depth: ['Depth', 'White is near and black is far.'],
    uv: ['UV', 'Texture coordinates as red and green.'],
  },
  overlay: {
    wireframe: ['Wireframe', 'The edges of every triangle.'],
    bounds: ['Bounds', 'A box around each part, and one around them all.'],
    skeleton: ['Skeleton', 'The joints and bones of each skin.'],
    lights: ['Lights', 'Each light, with its range and cone.'],
  },
};
