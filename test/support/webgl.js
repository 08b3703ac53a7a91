/**
 * Runs in a page before its WebGL. `window.webgl` then has the `contexts` that were made, the `live`
 * objects in them, a count of `draws`, `takeErrors()` and `lose()`.
 */
export function recordWebGl() {
  const gl = WebGL2RenderingContext.prototype;
  const contexts = [];
  const live = new Map();
  const errors = [];
  const losses = new Map();
  const unchecked = new Map();
  const after = (owner, name, note) => {
    const original = owner[name];
    owner[name] = function (...values) {
      const result = original.apply(this, values);
      note(this, result, ...values);
      return result;
    };
  };
  const checkLink = (program) => {
    const context = unchecked.get(program);
    unchecked.delete(program);
    if (context?.getProgramParameter(program, gl.LINK_STATUS) === false) {
      errors.push(`A program did not link: ${context.getProgramInfoLog(program)}`);
    }
  };

  const webgl = (window.webgl = {
    contexts,
    live,
    draws: 0,
    takeErrors() {
      [...unchecked.keys()].forEach(checkLink);
      for (const context of contexts) context.getError();
      return errors.splice(0);
    },
    /** Resolves when the page has been told. */
    async lose() {
      const context = contexts.findLast((each) => !each.isContextLost());
      context.getExtension('WEBGL_lose_context').loseContext();
      await losses.get(context);
      await new Promise((resolve) => setTimeout(resolve));
    },
  });

  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    after(prototype, 'getContext', (canvas, context, kind) => {
      if (kind !== 'webgl2' || !context || contexts.includes(context)) return;
      contexts.push(context);
      const lost = new Promise((resolve) => canvas.addEventListener('webglcontextlost', resolve));
      losses.set(context, lost);
      void lost.then(() => {
        for (const objects of [live, unchecked]) {
          for (const [object, owner] of objects) if (owner === context) objects.delete(object);
        }
      });
    });
  }
  // The backend may read an error itself, which must not hide it from a test.
  after(gl, 'getError', (_, code) => {
    if (code && code !== gl.CONTEXT_LOST_WEBGL) errors.push(`WebGL error 0x${code.toString(16)}`);
  });
  after(gl, 'linkProgram', (context, _, program) => unchecked.set(program, context));
  const kinds = 'Buffer Texture Framebuffer Renderbuffer Program Shader VertexArray Sampler Query';
  for (const kind of kinds.split(' ')) {
    after(gl, `create${kind}`, (context, object) => object && live.set(object, context));
    const remove = gl[`delete${kind}`];
    gl[`delete${kind}`] = function (object) {
      checkLink(object);
      live.delete(object);
      remove.call(this, object);
    };
  }
  for (const name of ['Arrays', 'Elements', 'ArraysInstanced', 'ElementsInstanced']) {
    after(gl, `draw${name}`, () => webgl.draws++);
  }
}
