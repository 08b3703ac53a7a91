// The least that any WebGPU viewer must do: get a device, download the file and clear a canvas.
const canvases = [...document.querySelectorAll('canvas')];
const [device] = await Promise.all([
  navigator.gpu.requestAdapter().then((adapter) => adapter.requestDevice()),
  fetch(canvases[0].dataset.src).then((response) => response.arrayBuffer()),
]);

const contexts = canvases.map((canvas) => {
  Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight });
  const context = canvas.getContext('webgpu');
  context.configure({
    device,
    format: navigator.gpu.getPreferredCanvasFormat(),
    alphaMode: 'premultiplied',
  });
  return context;
});

function draw(time) {
  const encoder = device.createCommandEncoder();
  const clearValue = [0.2, 0.4 + 0.1 * Math.sin(time / 300), 0.6, 1];
  for (const context of contexts) {
    const view = context.getCurrentTexture().createView();
    encoder
      .beginRenderPass({
        colorAttachments: [{ view, clearValue, loadOp: 'clear', storeOp: 'store' }],
      })
      .end();
  }
  device.queue.submit([encoder.finish()]);
  if (canvases[0].hasAttribute('data-moving')) requestAnimationFrame(draw);
}

requestAnimationFrame(draw);
for (const canvas of canvases) canvas.dispatchEvent(new Event('load'));
