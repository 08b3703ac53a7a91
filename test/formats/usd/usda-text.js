// Small usda layers for tests.
export const layer = (body, metadata = 'metersPerUnit = 1') =>
  `#usda 1.0\n(\n${metadata}\n)\n${body}`;

/** Two unit squares side by side, facing +Z. */
export const squares = (more = '', name = 'Squares') => `def Mesh "${name}" {
  int[] faceVertexCounts = [4, 4]
  int[] faceVertexIndices = [0, 1, 4, 3, 1, 2, 5, 4]
  point3f[] points = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 1, 0), (1, 1, 0), (2, 1, 0)]
  uniform token subdivisionScheme = "none"
  ${more}
}\n`;

export const shader = (name, id, inputs) =>
  `def Shader "${name}" {\nuniform token info:id = "${id}"\n${inputs}\n}\n`;

export const texture = (name, file, inputs = '') =>
  shader(name, 'UsdUVTexture', `asset inputs:file = @${file}@\n${inputs}`);

/** The squares, with UVs equal to their X and Y, and a material of this surface and these shaders. */
export const shaded = (inputs, shaders = '', id = 'UsdPreviewSurface') =>
  layer(`${squares(`rel material:binding = </Look>
    texCoord2f[] primvars:st = [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)] (interpolation = "vertex")`)}
  def Material "Look" {
    token outputs:surface.connect = <Surface.outputs:surface>
    ${shader('Surface', id, inputs)}${shaders}
  }`);
