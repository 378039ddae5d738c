import { statSync } from 'node:fs';
import { keyOf, RecordFold, type Run, type RunEvent } from '@millrace/shared/runs';
import {
  type Focus,
  type LogPage,
  LogPageFold,
  type Span,
  type Stretch,
  TimelineFold,
} from '@millrace/shared/runs/timeline';
import type { History } from './history.ts';
import { IndexedLog, type Mark } from './indexed-log.ts';

/** Keeps the values that were last asked for. */
class Recent<Value> extends Map<string, Value> {
  constructor(private readonly most: number) {
    super();
  }

  getOrMake(key: string, make: () => Value): Value {
    const value = this.get(key) ?? make();
    this.delete(key);
    this.set(key, value);
    const [oldest = ''] = this.keys();
    if (this.size > this.most) this.delete(oldest);
    return value;
  }
}

class RecordOfLog {
  fold?: RecordFold;

  add(event: RunEvent): void {
    if (event.kind === 'began') this.fold = new RecordFold(event.run);
    this.fold?.add(event);
  }
}

/** The folds that follow one log. */
class Followers {
  readonly timelines = new Recent<() => Promise<TimelineFold>>(64);
  readonly pages = new Recent<Promise<() => Promise<LogPageFold>>>(16);
  readonly record: () => Promise<RecordOfLog>;

  constructor(readonly log: IndexedLog) {
    this.record = log.follow(new RecordOfLog());
  }
}

/** Whether all that is in focus lies after the mark. A page of turns needs none of the turns before it. */
function precedes(mark: Mark, { at, serial, page }: Focus): boolean {
  if (mark.serial <= serial) return true;
  if (page?.of !== 'turns' || page.onlyErrors || mark.underWay.get(keyOf(at))?.serial !== serial) return false;
  return [...mark.underWay.values()].some(({ event }) => {
    const turn = event.at.at(-1);
    return typeof turn === 'number' && turn <= page.skip && keyOf(event.at.slice(0, -1)) === keyOf(at);
  });
}

/** A page that is known by its end is looked for ever further back, since any number of events may have no line. */
async function followPage(log: IndexedLog, stretch: Stretch): Promise<() => Promise<LogPageFold>> {
  const { from, before } = stretch;
  const end = from ?? before ?? (await log.length());
  for (let reach = from === undefined ? 2000 : 0; ; reach *= 8) {
    const start = log.markWhere(({ serial }) => serial <= end - reach);
    const catchUp = log.follow(new LogPageFold(stretch), start);
    if (start.serial === 0 || (await catchUp()).page.hasEarlier) return catchUp;
  }
}

/**
 * What the designer shows of runs' logs, whichever process writes them. Asking again reads only what has been
 * appended. Each answer is undefined for a run with no log.
 */
export class LogViews {
  readonly #followers = new Recent<Followers>(16);

  constructor(private readonly history: History) {}

  /** Undefined unless the run is going on. */
  async liveRecord(id: string): Promise<Run | undefined> {
    if (!this.history.isLive(id)) return undefined;
    const record = (await this.#read(id, (followers) => followers.record()))?.fold?.record;
    return record && { ...record, status: 'running', milliseconds: Date.now() - Date.parse(record.startedAt) };
  }

  timeline(id: string, focus: Focus): Promise<Span | undefined> {
    return this.#read(id, async ({ log, timelines }) => {
      const start = log.markWhere((mark) => precedes(mark, focus));
      const catchUp = timelines.getOrMake(JSON.stringify(focus), () => log.follow(new TimelineFold(focus), start));
      return (await catchUp()).span;
    });
  }

  page(id: string, stretch: Stretch): Promise<LogPage | undefined> {
    return this.#read(id, async ({ log, pages }) => {
      const catchUp = await pages.getOrMake(JSON.stringify(stretch), () => followPage(log, stretch));
      return (await catchUp()).page;
    });
  }

  /** A log is written anew when a text in it turns out to be a secret, and then all that was read of it is void. */
  async #read<Result>(id: string, read: (followers: Followers) => Promise<Result>): Promise<Result | undefined> {
    const edition = this.#editionOf(id);
    if (edition === undefined) return undefined;
    const make = (): Followers => new Followers(new IndexedLog((offset) => this.history.events(id, offset)));
    const reading = read(this.#followers.getOrMake(edition, make));
    await reading.catch(() => this.#followers.delete(edition));
    return edition === this.#editionOf(id) ? reading : this.#read(id, read);
  }

  #editionOf(id: string): string | undefined {
    const file = statSync(this.history.logPathOf(id), { throwIfNoEntry: false });
    return file && `${id} ${file.ino}`;
  }
}
