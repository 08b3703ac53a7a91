/** `text` is a file's start. */
export const isUsd = (text: string): boolean => /^(PXR-USDC|\s*#usda\b)/.test(text);

/** The name of a layer's file. */
export const USD_LAYER = /\.usd[ac]?$/i;
