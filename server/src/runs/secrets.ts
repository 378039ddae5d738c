import type { Access } from '../access.ts';

/** Remembers the secrets that a run has used, so that no message can carry one into its record. */
export class Secrets {
  readonly #used = new Set<string>();

  add(secret: string | null | undefined): void {
    if (secret) this.#used.add(secret);
  }

  /** `passwords` are by connection name, and come before the stored ones. */
  guard(access: Access, passwords: ReadonlyMap<string, string> = new Map()): Access {
    for (const password of passwords.values()) this.add(password);
    return {
      ...access,
      secretOf: (connection) => {
        const secret = passwords.get(connection.name) ?? access.secretOf(connection);
        this.add(secret);
        return secret;
      },
    };
  }

  redact(text: string): string {
    return [...this.#used].reduce((clean, secret) => clean.replaceAll(secret, '***'), text);
  }
}
