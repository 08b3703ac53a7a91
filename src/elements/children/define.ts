/** Registers the child elements. What they do is loaded when the first of them is connected. */
export function defineChildElements(): void {}
