import { keyOf, type RunEvent } from '@millrace/shared/runs';
import pLimit from 'p-limit';

/** Takes a log's events in order. `serial` is an event's position, from 0. */
export interface Fold {
  /** `isContext` for the start of something that was already under way where the reading begins. */
  add(event: RunEvent, serial: number, isContext: boolean): void;
  /** It needs no more events. */
  readonly isComplete?: boolean;
}

/** A point between two events, from which a log can be read. */
export interface Mark {
  serial: number;
  offset: number;
  /** The first events of all that is under way there, by place, in the log's order. */
  readonly underWay: Map<string, { readonly event: RunEvent; readonly serial: number }>;
}

const eventsPerMark = 1000;

const copyOf = (mark: Mark): Mark => ({ ...mark, underWay: new Map(mark.underWay) });

/** A run's log, with marks along what has been read of it, so that no reading need begin at its top. */
export class IndexedLog {
  readonly #marks: [Mark, ...Mark[]] = [{ serial: 0, offset: 0, underWay: new Map() }];

  constructor(private readonly eventsFrom: (offset: number) => AsyncIterable<{ event: RunEvent; next: number }>) {}

  /** The last that fits, or else the log's top. */
  markWhere(fits: (mark: Mark) => boolean): Mark {
    return this.#marks.findLast(fits) ?? this.#marks[0];
  }

  /** How many events it has by now. */
  async length(): Promise<number> {
    const start = this.markWhere(() => true);
    let length = start.serial;
    await this.follow({ add: (_, serial) => (length = Math.max(length, serial + 1)) }, start)();
    return length;
  }

  /** Gives the function that brings the fold up to date. Each call reads only what has been appended since the last. */
  follow<Folded extends Fold>(fold: Folded, start = this.#marks[0]): () => Promise<Folded> {
    const [cursor, oneAtATime] = [copyOf(start), pLimit(1)];
    for (const { event, serial } of cursor.underWay.values()) fold.add(event, serial, true);
    return () =>
      oneAtATime(async () => {
        for await (const { event, next } of this.eventsFrom(cursor.offset)) {
          if (fold.isComplete) break;
          fold.add(event, cursor.serial, false);
          this.#advance(cursor, event, next);
        }
        return fold;
      });
  }

  #advance(cursor: Mark, event: RunEvent, next: number): void {
    const { serial, underWay } = cursor;
    // The package itself is under way from the first event, before it is validated and started.
    if (serial === 0 || (event.kind === 'started' && event.at.length > 0))
      underWay.set(keyOf(event.at), { event, serial });
    if (event.kind === 'ended') underWay.delete(keyOf(event.at));
    Object.assign(cursor, { serial: serial + 1, offset: next });
    if (cursor.serial === this.#marks.length * eventsPerMark) this.#marks.push(copyOf(cursor));
  }
}
