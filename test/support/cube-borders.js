// SwiftShader filters across a cube's edges by copying a border round each face, and does that only
// when a draw samples the cube. A compute shader alone sees black seams, which no real GPU has.

const SHADER = `
  @group(0) @binding(0) var cube: texture_cube<f32>;
  @vertex fn vertex() -> @builtin(position) vec4f { return vec4f(0, 0, 0, 1); }
  @fragment fn fragment() -> @location(0) vec4f { return vec4f(f32(textureNumLevels(cube))); }`;

/** Follows each submit on `device` with a draw that binds every cube. */
export function fillCubeBorders(device) {
  const format = 'rgba8unorm';
  const module = device.createShaderModule({ code: SHADER });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  const usage = GPUTextureUsage.RENDER_ATTACHMENT;
  const view = device.createTexture({ size: [1, 1], format, usage }).createView();
  const groups = new Map();

  const createTexture = device.createTexture.bind(device);
  device.createTexture = (descriptor) => {
    const texture = createTexture(descriptor);
    if (texture.depthOrArrayLayers !== 6 || texture.format !== 'rgba16float') return texture;
    const entries = [{ binding: 0, resource: texture.createView({ dimension: 'cube' }) }];
    groups.set(
      texture,
      device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
    );
    const destroy = texture.destroy.bind(texture);
    texture.destroy = () => groups.delete(texture) && destroy();
    return texture;
  };

  const submit = device.queue.submit.bind(device.queue);
  device.queue.submit = (commands) => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipeline);
    for (const group of groups.values()) {
      pass.setBindGroup(0, group);
      pass.draw(3);
    }
    pass.end();
    submit([...commands, encoder.finish()]);
  };
}
