import type { Happening, Place, RunEvent } from '@millrace/shared/runs';
import { redactedEvent } from './redaction.ts';
import { Secrets } from './secrets.ts';

/** Something that follows a run. It hears each event as it happens, and must not throw. */
export interface Listener {
  hear(event: RunEvent): void;
  /** Resolves once what it has heard would outlast this process. */
  flush?(): Promise<void>;
  /** A text has turned out to be a secret, and what it has heard may hold it. */
  forget?(secret: string): void;
}

/** Hands the events of one run, without its secrets, to all who listen. */
export class EventLog {
  readonly #listeners = new Set<Listener>();
  readonly secrets = new Secrets((secret) => {
    for (const listener of this.#listeners) listener.forget?.(secret);
  });

  /** Gives the function that ends the listening. */
  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  add(at: Place, happening: Happening): void {
    const event = redactedEvent({ ...happening, at, time: Date.now() }, this.secrets);
    for (const listener of this.#listeners) listener.hear(event);
  }

  async flush(): Promise<void> {
    await Promise.all([...this.#listeners].map((listener) => listener.flush?.()));
  }
}
