import type { Formulas } from '@millrace/shared/analysis';
import type { Connection, Executable, Id } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import { type Session, withSession } from '../connectors/index.ts';
import { limitMemory } from '../engine/open-workbench.ts';
import type { Workbench } from '../engine/workbench.ts';
import type { Emitter } from '../events/emitter.ts';
import type { Turns } from '../turns/index.ts';
import { UserError } from '../user-error.ts';
import type { Workbenches } from './workbenches.ts';

/** What a whole run has to lend. */
interface Stock {
  readonly signal: AbortSignal;
  readonly turns: Turns;
  readonly workbenches: Workbenches;
  readonly memoryLimit?: string;
}

/** The task that borrows, as it starts. */
export interface Borrower {
  readonly access: Access;
  readonly formulas: Formulas;
  readonly emit: Emitter;
  /** Its own connection. */
  readonly connectionId?: Id;
}

/** What one task may borrow. All of it is taken back, whatever happens. */
export interface TaskResources {
  readonly access: Access;
  readonly turns: Turns;
  /** As its expressions leave it. Without an id, the task's own. */
  connection(id?: Id): Connection;
  withSession<Result>(connection: Connection, work: (session: Session) => Promise<Result>): Promise<Result>;
  withWorkbench<Result>(work: (workbench: Workbench) => Promise<Result>): Promise<Result>;
}

/** Lends sessions, transactions, locks and engines to one part of a run. */
export class Resources {
  constructor(private readonly stock: Stock) {}

  get turns(): Turns {
    return this.stock.turns;
  }

  /** Whether a package, container or task with these settings starts a transaction here. */
  startsTransaction(_settings: Executable): boolean {
    return false;
  }

  /**
   * Lends to a package, container or task for as long as it works. The work says whether it succeeded, which decides
   * the fate of a transaction that it started. A commit that fails is thrown.
   */
  async lendTo(
    _executable: { readonly name: string; readonly settings: Executable; readonly emit: Emitter },
    work: (inner: Resources) => Promise<boolean>,
  ): Promise<void> {
    await work(this);
  }

  forTask({ access, formulas, connectionId = '' }: Borrower): TaskResources {
    const { signal, turns, workbenches, memoryLimit } = this.stock;
    return {
      access,
      turns,
      connection(id = connectionId) {
        const connection = formulas.connection(id);
        if (!connection) throw new UserError('The package has no such connection. Choose another.');
        return connection;
      },
      withSession: (connection, work) => withSession(connection, access, work, { signal }),
      withWorkbench: (work) =>
        workbenches.use(async (workbench) => {
          if (memoryLimit !== undefined) await limitMemory(workbench, memoryLimit);
          return work(workbench);
        }),
    };
  }

  /** Takes back what was lent for the whole run. */
  async close(): Promise<void> {}
}
