/** An edit that the model will not make. Its message gives the reason, and its transaction changes nothing. */
export class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

export function requireFreeName(name: string, taken: readonly { readonly name: string }[], what: string): void {
  if (name.trim() === '') refuse(`${what} needs a name.`);
  if (taken.some((other) => other.name === name)) refuse(`${what} named "${name}" is already there.`);
}
