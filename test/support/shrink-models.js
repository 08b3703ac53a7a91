/**
 * Runs in a page before its scripts. Makes every `<taos-model>` small and quick to draw, so that a
 * page written for a real GPU can be tested on the software one.
 */
export function shrinkModels({ width, height }) {
  const size = { width: `${width}px`, height: `${height}px`, 'min-width': 0, 'min-height': 0 };
  new MutationObserver(() => {
    for (const element of document.querySelectorAll('taos-model:not([data-shrunk])')) {
      element.dataset.shrunk = '';
      element.setAttribute('quality', 'fast');
      for (const name in size) element.style.setProperty(name, size[name], 'important');
    }
  }).observe(document, { childList: true, subtree: true });
}
