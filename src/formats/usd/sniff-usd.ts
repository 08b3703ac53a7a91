/** `text` is a file's start. */
export const isUsd = (text: string): boolean => /^(PXR-USDC|\s*#usda\b)/.test(text);
