// Other platforms' behaviour, to impose on Chromium with `page.evaluateOnNewDocument`.

/** Safari 26 does not load a read-only depth attachment, so depth tests meet zeros. */
export function unloadedReadOnlyDepth() {
  const sizes = new WeakMap();
  const { createView } = GPUTexture.prototype;
  GPUTexture.prototype.createView = function (descriptor) {
    const view = createView.call(this, descriptor);
    sizes.set(view, { size: [this.width, this.height], format: this.format });
    return view;
  };
  const { createCommandEncoder } = GPUDevice.prototype;
  GPUDevice.prototype.createCommandEncoder = function (descriptor) {
    return Object.assign(createCommandEncoder.call(this, descriptor), { device: this });
  };
  const { beginRenderPass } = GPUCommandEncoder.prototype;
  GPUCommandEncoder.prototype.beginRenderPass = function (descriptor) {
    const depth = descriptor.depthStencilAttachment;
    if (!depth?.depthReadOnly) return beginRenderPass.call(this, descriptor);
    const usage = GPUTextureUsage.RENDER_ATTACHMENT;
    const view = this.device.createTexture({ ...sizes.get(depth.view), usage }).createView();
    return beginRenderPass.call(this, {
      ...descriptor,
      depthStencilAttachment: { ...depth, view },
    });
  };
}

/**
 * Firefox tells of finished work only at the next submit, or on a timer. Here there is no timer,
 * so whatever would have waited for it never ends.
 */
export function answersOnlyOnSubmit() {
  const finished = [];
  for (const [prototype, name] of [
    [GPUQueue.prototype, 'onSubmittedWorkDone'],
    [GPUBuffer.prototype, 'mapAsync'],
  ]) {
    const ask = prototype[name];
    prototype[name] = async function (...options) {
      await ask.apply(this, options);
      await new Promise((resolve) => finished.push(resolve));
    };
  }
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (buffers) {
    submit.call(this, buffers);
    for (const resolve of finished.splice(0)) resolve();
  };
}

/** Makes the adapter pass for a vendor's hardware. */
export function posingAs(vendor) {
  const info = { vendor, architecture: '', device: '', description: '', isFallbackAdapter: false };
  Object.defineProperty(GPUDevice.prototype, 'adapterInfo', { get: () => info });
  Object.defineProperty(GPUAdapter.prototype, 'info', { get: () => info });
}

/** Metal's timestamps may all be zero. `window.querySets` counts the sets. */
export function zeroTimestamps() {
  window.querySets = 0;
  GPUCommandEncoder.prototype.resolveQuerySet = () => {};
  const { createQuerySet } = GPUDevice.prototype;
  GPUDevice.prototype.createQuerySet = function (descriptor) {
    window.querySets++;
    return createQuerySet.call(this, descriptor);
  };
}

/**
 * Leaves out the tracing itself, which a software adapter would take minutes over at a GPU's effort.
 * `window.steps` gets each step's paths, and with `pathsPerMillisecond` answers take that long.
 */
export function pretendTracing(pathsPerMillisecond = Infinity) {
  window.steps = [];
  let paths = 0;
  let busyUntil = 0;
  const { writeBuffer } = GPUQueue.prototype;
  GPUQueue.prototype.writeBuffer = function (buffer, offset, data, ...rest) {
    if (buffer.label === 'trace job') paths = data[5] - data[4];
    writeBuffer.call(this, buffer, offset, data, ...rest);
  };
  const { beginComputePass } = GPUCommandEncoder.prototype;
  GPUCommandEncoder.prototype.beginComputePass = function (descriptor) {
    const pass = beginComputePass.call(this, descriptor);
    if (descriptor?.label !== 'trace') return pass;
    pass.dispatchWorkgroups = (tiles) => {
      window.steps.push(tiles * 64 * paths);
      busyUntil =
        Math.max(busyUntil, performance.now()) + window.steps.at(-1) / pathsPerMillisecond;
    };
    return pass;
  };
  const { mapAsync } = GPUBuffer.prototype;
  GPUBuffer.prototype.mapAsync = function (...options) {
    const late = new Promise((resolve) => setTimeout(resolve, busyUntil - performance.now()));
    return Promise.all([mapAsync.apply(this, options), late]);
  };
}

/** `window.peakBytes` is the most that textures and buffers have held at once. */
export function countingMemory() {
  const texelBytes = { r8unorm: 1, r16float: 2, rgba16float: 8, rgba32uint: 16, rgba32float: 16 };
  const bytesOf = ({ size, width, height, depthOrArrayLayers, mipLevelCount, format }) =>
    size ??
    width *
      height *
      depthOrArrayLayers *
      (texelBytes[format] ?? 4) *
      (mipLevelCount > 1 ? 4 / 3 : 1);
  const live = new Set();
  window.peakBytes = 0;
  for (const kind of [GPUTexture, GPUBuffer]) {
    const name = kind === GPUTexture ? 'createTexture' : 'createBuffer';
    const create = GPUDevice.prototype[name];
    GPUDevice.prototype[name] = function (descriptor) {
      const made = create.call(this, descriptor);
      const bytes = [...live.add(made)].reduce((sum, resource) => sum + bytesOf(resource), 0);
      window.peakBytes = Math.max(window.peakBytes, bytes);
      return made;
    };
    const { destroy } = kind.prototype;
    kind.prototype.destroy = function () {
      live.delete(this);
      destroy.call(this);
    };
  }
}

/** Spoils each pass whose label matches, as a browser's bug would, while `window.broken` is set. */
export function rejectingPasses(pattern) {
  window.broken = true;
  for (const name of ['beginRenderPass', 'beginComputePass']) {
    const begin = GPUCommandEncoder.prototype[name];
    GPUCommandEncoder.prototype[name] = function (descriptor) {
      const pass = begin.call(this, descriptor);
      if (window.broken && new RegExp(pattern).test(descriptor?.label)) pass.popDebugGroup();
      return pass;
    };
  }
}

/** Fails to compile each shader that matches. */
export function rejectingShaders(pattern) {
  const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function ({ code }) {
    return createShaderModule.call(this, { code: new RegExp(pattern).test(code) ? '?' : code });
  };
}

/** Gives no WebGL context, as where the graphics driver is on the browser's blocklist. */
export function withoutWebGl() {
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    const { getContext } = prototype;
    prototype.getContext = function (kind, options) {
      return kind.startsWith('webgl') ? null : getContext.call(this, kind, options);
    };
  }
}
