import type { Id } from '@millrace/shared/document';
import { type EventOf, type Happening, isTaskStep, type Place, type Step } from '@millrace/shared/runs';
import { isOfUnknownOutcome } from '../connectors/outcome.ts';
import type { EventLog } from './log.ts';

export interface SavingOptions {
  /** For work that can save something and still fail, or succeed and save nothing. */
  hasSaved?(): boolean;
  /** The transaction that the work commits, if tasks have been `enlisted` in it. */
  readonly transaction?: string;
}

type Activity = Pick<EventOf<'activity'>, 'isSaving' | 'blockingLimit'> & { rows?: number; percent?: number };

/** Says what happens at one place of a run. */
export class Emitter {
  /** Its commit has begun, so a cancel comes too late for it. */
  isSaving = false;

  /** `overhear` is told what is emitted here, and not what is emitted within. */
  constructor(
    private readonly log: EventLog,
    readonly at: Place = [],
    private readonly overhear?: (happening: Happening) => void,
  ) {}

  within(step: Step, overhear?: (happening: Happening) => void): Emitter {
    return new Emitter(this.log, [...this.at, step], overhear);
  }

  event(happening: Happening): void {
    this.log.add(this.at, happening);
    this.overhear?.(happening);
  }

  /** A line for the run's log. */
  info(message: string, componentId?: Id): void {
    this.#say('info', message, componentId);
  }

  warning(message: string, componentId?: Id): void {
    this.#say('warning', message, componentId);
  }

  doing(text: string, { isSaving = false, blockingLimit, ...amount }: Activity = {}): void {
    this.isSaving = isSaving;
    this.event({ kind: 'activity', activity: { text, ...amount }, isSaving, blockingLimit });
  }

  waiting(text: string): void {
    this.info(`${text}.`);
    this.doing(text);
  }

  /**
   * Does work that changes `target` for good. The log says so before and after, and so is true wherever the run is cut
   * off. Work that fails has saved nothing, unless it throws an `UnknownOutcome`.
   */
  async saving<Result>(target: string, work: () => Promise<Result>, options: SavingOptions = {}): Promise<Result> {
    const { hasSaved, transaction } = options;
    const settle = (isSaved: boolean): void =>
      this.event({ kind: isSaved ? 'committed' : 'undone', target, transaction });
    this.event({ kind: 'committing', target, transaction });
    await this.log.flush();
    const result = await work().catch((error: unknown) => {
      if (!isOfUnknownOutcome(error)) settle(hasSaved?.() ?? false);
      throw error;
    });
    settle(hasSaved?.() ?? true);
    return result;
  }

  #say(severity: 'info' | 'warning', message: string, componentId?: Id): void {
    const step = this.at.at(-1);
    this.event({ kind: 'message', severity, message, componentId, taskId: isTaskStep(step) ? step : undefined });
  }
}
