import type { SessionChanges } from '@millrace/shared/runs';
import type { Progress } from './progress.ts';

/** A temporary table or a setting, from the task that made it until it was dropped or made anew. */
interface Lifetime {
  readonly name: string;
  readonly isTable: boolean;
  readonly maker: Progress;
  /** The other tasks that used the session meanwhile. */
  readonly users: Set<Progress>;
}

/** What the tasks of a run left in one retained session, which a resumed run does not have. */
export class SessionHistory {
  readonly #open = new Map<string, Lifetime>();
  readonly #closed: Lifetime[] = [];

  constructor(private readonly connection: string) {}

  add(task: Progress, { tables = [], settings = [], dropped = [] }: SessionChanges): void {
    for (const { maker, users } of this.#open.values()) if (maker !== task) users.add(task);
    for (const name of [...dropped, ...tables, ...settings]) {
      const lifetime = this.#open.get(name);
      if (lifetime) this.#closed.push(lifetime);
      this.#open.delete(name);
    }
    for (const name of [...tables, ...settings])
      this.#open.set(name, { name, isTable: tables.includes(name), maker: task, users: new Set() });
  }

  /** The tasks whose work is gone with the session and may still be needed, each with the reason. */
  *losses(runsAgain: (task: Progress) => boolean): Iterable<[Progress, string]> {
    const needed = [...this.#closed.filter(({ users }) => [...users].some(runsAgain)), ...this.#open.values()];
    const gone = `went with the session of ${this.connection}`;
    for (const { name, isTable, maker, users } of needed) {
      const fillers = isTable ? [...users].filter(({ saved, transactions }) => saved.size + transactions.size > 0) : [];
      for (const filler of fillers) yield [filler, `may have written to the temporary table ${name}, which ${gone}`];
      yield [maker, `${isTable ? 'made the temporary table' : 'changed the setting'} ${name}, which ${gone}`];
    }
  }
}
