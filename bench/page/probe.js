// Runs before the page's own scripts and watches any viewer, WebGL or WebGPU, from outside.
(() => {
  const FRAMES_PER_FENCE = 4;
  const LONGEST_BACKLOG_MS = 40;
  const MOST_QUEUED_MS = 200;

  const queues = new Set();
  const glContexts = new Set();
  const longTasks = [];
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /** Animation frames in which something was drawn. */
  let frames = 0;
  let currentTick;
  let lastDrawnTick;
  let scriptMs = 0;

  // One call a frame tells that it was drawn. Wrapping every draw would slow the viewer.
  function noticeDrawing(prototype, name, owners) {
    const original = prototype[name];
    prototype[name] = function (argument) {
      owners.add(this);
      // An empty submit only asks how far the GPU has got.
      if (argument?.length !== 0) {
        if (lastDrawnTick !== currentTick) frames++;
        lastDrawnTick = currentTick;
      }
      return original.call(this, argument);
    };
  }
  if (window.GPUQueue) noticeDrawing(GPUQueue.prototype, 'submit', queues);
  noticeDrawing(WebGL2RenderingContext.prototype, 'clear', glContexts);

  /** Returns a function that says whether the GPU has finished what it has been given so far. */
  function fence() {
    let busyQueues = queues.size;
    for (const queue of queues) queue.onSubmittedWorkDone().then(() => busyQueues--);
    const syncs = [...glContexts].map((gl) => [gl, gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)]);
    for (const gl of glContexts) gl.flush();
    const isSignalled = ([gl, sync]) => gl.getSyncParameter(sync, gl.SYNC_STATUS) !== gl.UNSIGNALED;
    return () => busyQueues === 0 && syncs.every(isSignalled);
  }

  // Uncapped, a page can queue hundreds of frames, which would take minutes to drain. Holding it
  // back while the GPU has plenty to do leaves its frame rate as it is.
  const fences = [];
  let fencedFrames = 0;
  /** As last timed. With little script, even a short backlog can be seconds of the GPU's work. */
  let frameMs = 20;
  function isFarAhead() {
    if (frames >= fencedFrames + FRAMES_PER_FENCE) {
      fences.push({ time: performance.now(), isDone: fence() });
      fencedFrames = frames;
    }
    while (fences[0]?.isDone()) fences.shift();
    if (fences.length < 2) return false;
    const queuedMs = fences.length * FRAMES_PER_FENCE * frameMs;
    return performance.now() - fences[0].time > LONGEST_BACKLOG_MS || queuedMs > MOST_QUEUED_MS;
  }

  let frozen = false;
  let held = false;
  const cancelled = new Set();
  const { requestAnimationFrame: request } = window;
  window.cancelAnimationFrame = (id) => void cancelled.add(id);
  window.requestAnimationFrame = (callback) => {
    const id = request(function run(time) {
      if (cancelled.delete(id)) return;
      if (time !== currentTick) held = frozen || isFarAhead();
      currentTick = time;
      if (held) return void setTimeout(() => request(run), 2);
      const start = performance.now();
      callback(time);
      scriptMs += performance.now() - start;
    });
    return id;
  };

  async function drain() {
    const isDone = fence();
    await Promise.all([...queues].map((queue) => queue.onSubmittedWorkDone()));
    while (!isDone()) await sleep(1);
  }

  /** Runs `work` once the GPU is idle, and lets no frame begin meanwhile. */
  async function whileFrozen(work) {
    frozen = true;
    await drain();
    const result = work();
    frozen = false;
    return result;
  }

  /** Waits for both a time and a number of frames, and resolves to the frames drawn. */
  async function countFrames(seconds, leastFrames) {
    const first = frames;
    await sleep(1000 * seconds);
    while (frames - first < leastFrames) await sleep(2);
    return frames - first;
  }

  /** NaN for a viewer that does not say. */
  function framesPerElement() {
    const viewers = [...document.querySelectorAll('.viewer')];
    return viewers.reduce((sum, { stats }) => sum + stats?.framesDrawn, 0) / viewers.length;
  }

  const readClocks = () => ({ ms: performance.now(), scriptMs, frames, each: framesPerElement() });

  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({
    type: 'longtask',
  });

  const answersOwed = new Map();
  let hasAnswered = false;
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener('message', () => {
        answersOwed.set(this, Math.max(0, (answersOwed.get(this) ?? 0) - 1));
        hasAnswered = true;
      });
    }

    postMessage(...args) {
      answersOwed.set(this, (answersOwed.get(this) ?? 0) + 1);
      super.postMessage(...args);
    }

    terminate() {
      answersOwed.delete(this);
      super.terminate();
    }
  };

  const loadTimes = new Map();
  const failures = [];
  const isViewer = (target) => target.classList?.contains('viewer');
  for (const type of ['load', 'modelchange']) {
    const record = ({ target }) => isViewer(target) && loadTimes.set(target, performance.now());
    document.addEventListener(type, record, true);
  }
  for (const type of ['error', 'modelerror']) {
    const record = ({ target, detail, error }) =>
      isViewer(target) && failures.push(detail?.message ?? detail?.sourceError ?? error);
    document.addEventListener(type, record, true);
  }

  window.probe = {
    countFrames,
    drain,

    freeze() {
      frozen = true;
      return drain();
    },

    thaw() {
      frozen = false;
    },

    /** Resolves to the time at which the last viewer said that it had loaded. */
    async loaded() {
      while (loadTimes.size < document.querySelectorAll('.viewer').length) {
        if (failures.length > 0) throw new Error(failures[0]);
        await sleep(20);
      }
      return Math.max(...loadTimes.values());
    },

    longestTask: (from, to) =>
      Math.max(
        0,
        ...longTasks
          .filter(({ startTime, duration }) => startTime < to && startTime + duration > from)
          .map((task) => task.duration),
      ),

    /** Whether a worker owes an answer, or has given one since this was last asked. */
    workersWereBusy() {
      const busy = hasAnswered || [...answersOwed.values()].some(Boolean);
      hasAnswered = false;
      return busy;
    },

    /** The clock starts and stops with the GPU drained. */
    async timeFrames(seconds, leastFrames) {
      const start = await whileFrozen(readClocks);
      await countFrames(seconds, leastFrames);
      const end = await whileFrozen(readClocks);
      // A viewer that updates only some of its elements in each frame gains nothing by it.
      const count = Math.min(end.frames - start.frames, end.each - start.each || Infinity);
      frameMs = (end.ms - start.ms) / count;
      return {
        frames: count,
        ms: frameMs,
        scriptMs: (end.scriptMs - start.scriptMs) / count,
      };
    },
  };
})();
