import { counted, listOf } from '@millrace/shared/wording';
import type { Items } from '../tasks/index.ts';
import { runChildren } from './control-flow.ts';
import { type Frame, positionWithin } from './frame.ts';
import { raiseNotices } from './raise.ts';

const mostNamed = 5;

/** The turns of one execution of a loop. */
class Turns {
  taken = 0;
  #failures = 0;
  readonly #firstFailed: string[] = [];

  constructor(private readonly loop: Frame) {}

  /** A loop that is halted before its last turn has not done its work, and so fails. */
  mustStop(): boolean {
    const { loop } = this;
    loop.fatalError ??= loop.failure ?? loop.haltedBy;
    return loop.failure !== undefined;
  }

  async take(name: string): Promise<void> {
    const { loop } = this;
    await raiseNotices(loop);
    const position = positionWithin(loop, ++this.taken);
    const { emit, checkpoint } = position;
    if (checkpoint?.done && loop.run.evaluator.store.restore(checkpoint.done))
      return emit.event({ kind: 'passed', name, state: 'restored' });
    const before = loop.errors;
    emit.event({ kind: 'started', name });
    await runChildren(loop, position).catch((error: unknown) => {
      emit.event({ kind: 'ended', state: 'cancelled' });
      throw error;
    });
    const hasFailed = loop.errors > before || loop.fatalError !== undefined;
    if (!hasFailed) emit.event({ kind: 'finished', outcome: 'success' });
    emit.event({ kind: 'ended', state: hasFailed ? 'failed' : 'succeeded' });
    if (hasFailed && ++this.#failures <= mostNamed) this.#firstFailed.push(name);
  }

  summary(noun: string): string {
    const all = counted(this.taken, noun);
    if (this.#failures === 0) return all;
    const others = this.#failures > mostNamed ? [`${this.#failures - mostNamed} more`] : [];
    return `${this.#failures} of ${all} failed: ${listOf([...this.#firstFailed, ...others], mostNamed + 1)}`;
  }
}

export async function forEach<Item>(loop: Frame, { noun, items, nameOf, bind }: Items<Item>): Promise<string> {
  const turns = new Turns(loop);
  for (const [index, item] of items.entries()) {
    const name = nameOf?.(item);
    await bind(item);
    await turns.take(name ?? `${noun} ${index + 1}`);
    const hasMore = index + 1 < items.length;
    if (loop.failure || (hasMore && turns.mustStop()))
      return `Stopped at ${name ? `${name}, ` : ''}${noun} ${index + 1} of ${items.length}`;
  }
  return turns.summary(noun);
}

export async function repeat(
  loop: Frame,
  condition: () => Promise<boolean>,
  step: () => Promise<unknown>,
): Promise<string> {
  const turns = new Turns(loop);
  while (await condition()) {
    if (turns.taken > 0 && turns.mustStop()) return `Stopped after turn ${turns.taken}`;
    await turns.take(`turn ${turns.taken + 1}`);
    if (loop.failure) return `Stopped in turn ${turns.taken}`;
    await step();
  }
  return turns.summary('turn');
}
