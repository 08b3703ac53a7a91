// Runs before the page's own scripts and accounts for WebGPU memory and passes from outside.
(() => {
  const QUERIES = 4096;
  const liveBytes = new Map();
  const viewBytes = new WeakMap();
  const drawCounts = new WeakMap();
  let device;

  /** Replaces a method. `wrapper` gets a function that calls the original, then the arguments. */
  function wrap(prototype, name, wrapper) {
    const original = prototype[name];
    prototype[name] = function (...args) {
      return wrapper.call(this, (...own) => original.apply(this, own.length ? own : args), ...args);
    };
    return () => (prototype[name] = original);
  }

  function texelBytes(format) {
    if (/^(bc|etc2|eac|astc)/.test(format)) return 1;
    const [, channels, bits] = /^([rgba]+)(8|16|32)[a-z-]+$/.exec(format) ?? [];
    return channels ? (channels.length * bits) / 8 : 4;
  }

  function levelBytes({ width, height, format, sampleCount }, level) {
    return (
      Math.max(width >> level, 1) * Math.max(height >> level, 1) * texelBytes(format) * sampleCount
    );
  }

  wrap(GPUDevice.prototype, 'createBuffer', function (create) {
    const buffer = create();
    device = this;
    liveBytes.set(buffer, buffer.size);
    return buffer;
  });
  wrap(GPUDevice.prototype, 'createTexture', (create) => {
    const texture = create();
    let bytes = 0;
    for (let level = 0; level < texture.mipLevelCount; level++) bytes += levelBytes(texture, level);
    liveBytes.set(texture, bytes * texture.depthOrArrayLayers);
    return texture;
  });
  for (const { prototype } of [GPUBuffer, GPUTexture]) {
    wrap(prototype, 'destroy', function (destroy) {
      liveBytes.delete(this);
      destroy();
    });
  }
  wrap(GPUTexture.prototype, 'createView', function (create, descriptor) {
    const view = create();
    viewBytes.set(view, levelBytes(this, descriptor?.baseMipLevel ?? 0));
    return view;
  });

  const addDraws = (owner, count) => drawCounts.set(owner, (drawCounts.get(owner) ?? 0) + count);
  function countDraws(prototype) {
    return ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect'].map((name) =>
      wrap(prototype, name, function (draw) {
        addDraws(this, 1);
        draw();
      }),
    );
  }
  countDraws(GPURenderBundleEncoder.prototype);
  wrap(GPURenderBundleEncoder.prototype, 'finish', function (finish) {
    const bundle = finish();
    addDraws(bundle, drawCounts.get(this) ?? 0);
    return bundle;
  });

  function targetBytesOf({ colorAttachments = [], depthStencilAttachment }) {
    const views = [...colorAttachments, depthStencilAttachment]
      .filter(Boolean)
      .map(({ view }) => view);
    return views.reduce((sum, view) => sum + (viewBytes.get(view) ?? levelBytes(view, 0)), 0);
  }

  async function readTimestamps(querySet) {
    const size = 8 * QUERIES;
    const resolved = device.createBuffer({
      size,
      usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
    });
    const readable = device.createBuffer({
      size,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    const encoder = device.createCommandEncoder();
    encoder.resolveQuerySet(querySet, 0, QUERIES, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    return new BigInt64Array(readable.getMappedRange());
  }

  /** Runs `work` and lists its passes, each with its GPU time, draws and bytes of render target. */
  async function recordPasses(work) {
    const querySet =
      device.features.has('timestamp-query') &&
      device.createQuerySet({ type: 'timestamp', count: QUERIES });
    const passes = [];
    function begin(create, descriptor = {}) {
      const query = 2 * passes.length;
      const timestampWrites = {
        querySet,
        beginningOfPassWriteIndex: query,
        endOfPassWriteIndex: query + 1,
      };
      const pass = create(
        querySet && query < QUERIES ? { ...descriptor, timestampWrites } : descriptor,
      );
      passes.push({
        pass,
        label: descriptor.label || 'unlabelled',
        targetBytes: targetBytesOf(descriptor),
      });
      return pass;
    }
    const undo = [
      wrap(GPUCommandEncoder.prototype, 'beginRenderPass', begin),
      wrap(GPUCommandEncoder.prototype, 'beginComputePass', begin),
      ...countDraws(GPURenderPassEncoder.prototype),
      wrap(GPURenderPassEncoder.prototype, 'executeBundles', function (execute, bundles) {
        for (const bundle of bundles) addDraws(this, drawCounts.get(bundle));
        execute();
      }),
    ];
    const frames = await work();
    for (const restore of undo) restore();

    const stamps = querySet ? await readTimestamps(querySet) : [];
    const list = passes.map(({ pass, ...facts }, index) => ({
      ...facts,
      draws: drawCounts.get(pass) ?? 0,
      gpuMs:
        2 * index < stamps.length ? Number(stamps[2 * index + 1] - stamps[2 * index]) / 1e6 : 0,
    }));
    return { frames, passes: list };
  }

  window.gpuProbe = {
    liveBytes: () => [...liveBytes.values()].reduce((sum, bytes) => sum + bytes, 0),

    /** A frame's passes by label, averaged over the frames that `work` draws and counts. */
    async passesPerFrame(work) {
      const { frames, passes } = await recordPasses(work);
      const byLabel = {};
      for (const { label, gpuMs, draws, targetBytes } of passes) {
        const sums = (byLabel[label] ??= { count: 0, gpuMs: 0, draws: 0, targetBytesPerPixel: 0 });
        sums.count += 1 / frames;
        sums.gpuMs += gpuMs / frames;
        sums.draws += draws / frames;
        sums.targetBytesPerPixel += targetBytes / (innerWidth * innerHeight) / frames;
      }
      return byLabel;
    },
  };
})();
