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

/**
 * A new tab. `page.problems` collects uncaught exceptions, unhandled rejections, GPU validation
 * errors and CSP violations, and `page.logs` every other console message.
 */
export async function openWatchedPage(browser, { width = 400, height = 300, ...viewport } = {}) {
  const page = await browser.newPage();
  page.problems = [];
  page.logs = [];
  page.setDefaultTimeout(180_000);
  page.on('pageerror', (error) => page.problems.push(`Uncaught: ${error?.message ?? error}`));
  page.on('error', (error) => page.problems.push(`Crash: ${error.message}`));
  page.on('console', (message) => {
    const [text, problem] = message.text().split('[problem] ');
    if (problem) page.problems.push(problem);
    else page.logs.push(text);
  });
  await page.setViewport({ width, height, ...viewport });
  await page.evaluateOnNewDocument(watchInPage);
  return page;
}

export function describeAdapter(page) {
  return page.evaluate(async () => {
    const { info } = await navigator.gpu.requestAdapter();
    return [info.vendor, info.architecture, info.device, info.description]
      .filter(Boolean)
      .join(' ');
  });
}
