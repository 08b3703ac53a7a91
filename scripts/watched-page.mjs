/** Runs in the page before its own scripts. */
function watchInPage() {
  const report = (kind, message) => console.error(`[problem] ${kind}: ${message}`);
  addEventListener('securitypolicyviolation', (event) =>
    report('CSP', `${event.violatedDirective} ${event.blockedURI} ${event.sample}`),
  );
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    report('Unhandled rejection', event.reason);
  });
  if (!globalThis.GPUAdapter) return;

  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.addEventListener('uncapturederror', ({ error }) => report('GPU', error.message));
    return device;
  };
  // These faults reach the caller alone, which might hide them.
  for (const name of ['createRenderPipelineAsync', 'createComputePipelineAsync']) {
    const create = GPUDevice.prototype[name];
    GPUDevice.prototype[name] = function (descriptor) {
      const pipeline = create.call(this, descriptor);
      pipeline.catch((error) => report('GPU', `${descriptor.label}: ${error.message}`));
      return pipeline;
    };
  }
  const { popErrorScope } = GPUDevice.prototype;
  GPUDevice.prototype.popErrorScope = async function () {
    const error = await popErrorScope.call(this);
    if (error instanceof GPUValidationError) report('GPU', error.message);
    return error;
  };
}

/** Runs in the page, and leaves it as a browser that never had WebGPU. */
export function removeWebGpu() {
  delete Navigator.prototype.gpu;
  for (const name of Object.getOwnPropertyNames(window)) if (/^GPU/.test(name)) delete window[name];
}

/** WebGL has no error event: Chromium and three write its faults to the console. */
const WEBGL_FAULT = /(GL_|WebGL: )(INVALID_|OUT_OF_MEMORY)|THREE\.WebGLProgram: Shader Error/;

/**
 * A new tab. `page.problems` collects uncaught exceptions, unhandled rejections, WebGPU, WebGL and
 * shader errors and CSP violations, and `page.logs` every other console message. With
 * `backend: 'webgl'`, its pages have no `navigator.gpu`.
 */
export async function openWatchedPage(
  browser,
  { backend = process.env.TAOS_BACKEND, width = 400, height = 300, ...viewport } = {},
) {
  const page = await browser.newPage();
  page.problems = [];
  page.logs = [];
  page.setDefaultTimeout(180_000);
  page.on('pageerror', (error) => page.problems.push(`Uncaught: ${error?.message ?? error}`));
  page.on('error', (error) => page.problems.push(`Crash: ${error.message}`));
  page.on('console', (message) => {
    const [text, problem] = message.text().split('[problem] ');
    if (problem) page.problems.push(problem);
    else if (WEBGL_FAULT.test(text)) page.problems.push(`WebGL: ${text}`);
    else page.logs.push(text);
  });
  await page.setViewport({ width, height, ...viewport });
  await page.evaluateOnNewDocument(watchInPage);
  if (backend === 'webgl') await page.evaluateOnNewDocument(removeWebGpu);
  return page;
}

export function describeAdapter(page) {
  return page.evaluate(async () => {
    if (!navigator.gpu) {
      const gl = document.createElement('canvas').getContext('webgl2');
      return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
    }
    const { info } = await navigator.gpu.requestAdapter();
    return [info.vendor, info.architecture, info.device, info.description]
      .filter(Boolean)
      .join(' ');
  });
}

/** Throws unless the page's `<taos-model>` draws with `backend`. Older builds have only WebGPU. */
export async function expectBackend(page, backend) {
  const used = await page.$eval('taos-model', ({ stats }) => stats.backend ?? 'webgpu');
  if (used !== backend) throw new Error(`It was drawn with ${used}, not ${backend}.`);
}
