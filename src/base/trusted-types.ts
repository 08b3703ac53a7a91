interface Policy {
  createScriptURL(url: string): string;
  createScript(text: string): string;
}

declare const trustedTypes: { createPolicy(name: string, rules: Policy): Policy } | undefined;

const unchanged = (own: string): string => own;

let policy: Policy | undefined;

/**
 * The one Trusted Types policy, where the browser has them. It is only for the URLs of our own
 * workers and for JSON in a script element that does not run.
 */
export function ownPolicy(): Policy | undefined {
  if (typeof trustedTypes === 'undefined') return undefined;
  const rules = { createScriptURL: unchanged, createScript: unchanged };
  return (policy ??= trustedTypes.createPolicy('taos-model', rules));
}
