// The least that any WebGPU viewer must do: get a device, download the file and clear a canvas.
const canvases = [...document.querySelectorAll('canvas')];
const [device] = await Promise.all([
  navigator.gpu.requestAdapter().then((adapter) => adapter.requestDevice()),
  fetch(canvases[0].dataset.src).then((response) => response.arrayBuffer()),
]);

for (const canvas of canvases) {
  Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight });
}

// The other way to present many elements: draw on one canvas, and copy a part of it to each.
const copying = canvases[0].hasAttribute('data-copy');
const sheet = Object.assign(document.createElement('canvas'), {
  width: innerWidth,
  height: innerHeight,
});
const copies = (copying ? canvases : []).map((canvas) => [
  canvas.getContext('2d'),
  canvas.getBoundingClientRect(),
]);

const contexts = (copying ? [sheet] : canvases).map((canvas) => {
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
  for (const [context, { x, y, width, height }] of copies) {
    context.globalCompositeOperation = 'copy';
    context.drawImage(sheet, x, y, width, height, 0, 0, width, height);
  }
  if (canvases[0].hasAttribute('data-moving')) requestAnimationFrame(draw);
}

requestAnimationFrame(draw);
for (const canvas of canvases) canvas.dispatchEvent(new Event('load'));
