interface Policy {
  createHTML(markup: string): string;
  createScriptURL(url: string): string;
  createScript(text: string): string;
}

declare const trustedTypes: { createPolicy(name: string, rules: Policy): Policy } | undefined;

const unchanged = (own: string): string => own;
const RULES: Policy = {
  createHTML: unchanged,
  createScriptURL: unchanged,
  createScript: unchanged,
};

let policy: Policy | undefined;

/**
 * The one Trusted Types policy, where the browser has them. It is only for the fixed text of our
 * templates, the URLs of our own workers, and JSON in a script element that does not run.
 */
export function ownPolicy(): Policy | undefined {
  if (typeof trustedTypes === 'undefined') return undefined;
  try {
    return (policy ??= trustedTypes.createPolicy('taos-model', RULES));
  } catch {
    // The page does not allow the name. Plain strings still do unless it requires Trusted Types.
    return (policy = RULES);
  }
}
