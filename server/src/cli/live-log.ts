import { type Message, RecordFold, type Run, type RunEvent, type RunIdentity } from '@millrace/shared/runs';
import { type LogLine, Narrator } from '@millrace/shared/runs/timeline';
import { counted } from '@millrace/shared/wording';
import type { Secrets } from '../events/secrets.ts';
import { formatLine } from './log-lines.ts';
import { printableLine, seconds, tell } from './output.ts';

const { stderr } = process;

const isTurn = (step: unknown): boolean => typeof step === 'number';

interface LiveLogOptions {
  readonly secrets: Secrets;
  /** Tasks' messages wait for the run's end, since one could hold a password that is not yet known for one. */
  readonly holdsMessages: boolean;
  /** Turns that go well get no line. */
  readonly isBrief: boolean;
}

/** Tells a run's events on standard error as they happen, with a progress line below them in a terminal. */
export class LiveLog {
  readonly #narrator = new Narrator();
  readonly #held: LogLine[] = [];
  /** Of the messages that have had a line. */
  readonly #told: RecordFold;

  constructor(
    run: RunIdentity,
    private readonly options: LiveLogOptions,
  ) {
    this.#told = new RecordFold(run);
  }

  hear(event: RunEvent): void {
    const line = this.#narrator.lineFor(event);
    if (!line || !this.#isWorthTelling(event, line)) return;
    if (event.kind === 'message') this.#told.add(event);
    if (event.kind === 'message' && this.options.holdsMessages) this.#held.push(line);
    else this.#tell(line);
  }

  showProgress({ activity, milliseconds }: Run): void {
    const { text = '', rows, percent } = activity ?? {};
    const amount = rows === undefined ? percent && `${Math.floor(percent)}%` : counted(rows, 'row');
    this.#setProgressLine([seconds(milliseconds), text, amount].filter(Boolean).join('  '));
  }

  /** Tells what was held back, and any warning of the record's that has had no line. */
  end({ warnings }: Run): void {
    this.#setProgressLine('');
    for (const line of this.#held) this.#tell(line);
    const clean = ({ message }: Message): string => this.options.secrets.redact(message);
    const told = new Set(this.#told.record.warnings.map(clean));
    for (const message of warnings.map(clean)) if (!told.has(message)) tell(`Warning: ${message}`);
  }

  /** How the package itself fared is told last. A turn that goes well takes one line, and one more for each data flow. */
  #isWorthTelling({ kind, at }: RunEvent, { severity }: LogLine): boolean {
    if (at.length === 0 && (kind === 'ended' || severity === 'error')) return false;
    if (severity !== 'progress' || !at.some(isTurn)) return true;
    return !this.options.isBrief && (kind === 'rows' || (kind === 'ended' && isTurn(at.at(-1))));
  }

  #tell(line: LogLine): void {
    const { secrets } = this.options;
    const where = line.where.map((name, depth) => (isTurn(line.at[depth]) ? secrets.redact(name) : name));
    const isMessage = line.severity !== 'progress' && line.severity !== 'stopped';
    this.#setProgressLine('');
    tell(formatLine({ ...line, where, text: isMessage ? secrets.redact(line.text) : line.text }));
  }

  #setProgressLine(text: string): void {
    if (stderr.isTTY) stderr.write(`\r${printableLine(text).slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
  }
}
