import { create } from './dom.js';

/** The node, and those above it. */
export const lineage = (node) => (node ? [node, ...lineage(node.parent)] : []);

export const nameOf = (node) => node.name || `Part ${node.index}`;

/** Lists a model's nodes, each with a button that selects it and a box that shows or hides it. */
export class PartTree {
  #list;
  #onSelect;
  #rows = new Map();

  constructor(list, onSelect) {
    this.#list = list;
    this.#onSelect = onSelect;
  }

  show(nodes) {
    this.#rows.clear();
    this.#list.replaceChildren(...this.#items(nodes.filter((node) => !node.parent)));
  }

  /** Follows the nodes' `visible` and `outlined`. */
  update() {
    for (const [node, { name, visible }] of this.#rows) {
      name.setAttribute('aria-pressed', node.outlined);
      visible.checked = node.visible;
    }
  }

  reveal(node) {
    for (const above of lineage(node.parent)) {
      this.#rows.get(above).toggle.setAttribute('aria-expanded', true);
    }
    // scrollIntoView() would move the page too.
    const row = this.#rows.get(node).name.getBoundingClientRect();
    const list = this.#list.getBoundingClientRect();
    if (row.top < list.top || row.bottom > list.bottom) {
      this.#list.scrollTop += row.top - list.top - list.height / 2;
    }
  }

  /** Cameras and other nodes with nothing to draw are left out. */
  #items(nodes) {
    return nodes.filter((node) => node.bounds).map((node) => this.#item(node));
  }

  #item(node) {
    const label = nameOf(node);
    const name = create('button', { type: 'button', 'aria-pressed': 'false' }, label);
    name.addEventListener('click', () => this.#onSelect(node.outlined ? null : node));
    const visible = create('input', {
      type: 'checkbox',
      checked: node.visible,
      'aria-label': `Show ${label}`,
    });
    visible.addEventListener('change', () => (node.visible = visible.checked));

    const row = create('div', { class: 'row' }, name, visible);
    const children = this.#items(node.children);
    const toggle = create('button', {
      type: 'button',
      'aria-label': `Parts of ${label}`,
      'aria-expanded': String(lineage(node).length < 2),
    });
    toggle.addEventListener('click', () => {
      toggle.setAttribute('aria-expanded', toggle.getAttribute('aria-expanded') === 'false');
    });
    this.#rows.set(node, { name, visible, toggle });
    if (children.length === 0) return create('li', {}, row);
    row.prepend(toggle);
    return create('li', {}, row, create('ul', {}, ...children));
  }
}
