import {
  appendFileSync,
  closeSync,
  createReadStream,
  fdatasyncSync,
  openSync,
  readFileSync,
  truncateSync,
} from 'node:fs';
import { isFleeting, type RunEvent } from '@millrace/shared/runs';
import type { Listener } from '../events/log.ts';
import { redactedEvent } from '../events/redaction.ts';
import type { Secrets } from '../events/secrets.ts';
import { replaceFile } from '../workspace/replace-file.ts';

const lineOf = (event: RunEvent): string => `${JSON.stringify(event)}\n`;

/** Each event, with the offset at which the next one starts. A last line that is not yet whole is left out. */
export async function* readLogFile(path: string, start = 0): AsyncIterable<{ event: RunEvent; next: number }> {
  let next = start;
  let pieces: Buffer[] = [];
  for await (const chunk of createReadStream(path, { start }) as AsyncIterable<Buffer>) {
    let from = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; from = end + 1, end = chunk.indexOf('\n', from)) {
      const line = Buffer.concat([...pieces, chunk.subarray(from, end)]);
      pieces = [];
      next += line.length + 1;
      yield { event: JSON.parse(line.toString()), next };
    }
    pieces.push(chunk.subarray(from));
  }
}

/** Appends a run's events to a file, a line each, before anything else can happen. A kill therefore loses none. */
export class LogFile implements Listener {
  /** Why it has stopped writing. A history that cannot be written does not stop the run. */
  fault?: unknown;
  #descriptor?: number;

  constructor(
    private readonly path: string,
    private readonly secrets: Secrets,
  ) {}

  hear(event: RunEvent): void {
    if (isFleeting(event)) return;
    this.#trying(() => {
      this.#descriptor ??= openSync(this.path, 'a', 0o600);
      appendFileSync(this.#descriptor, lineOf(event));
    });
  }

  async flush(): Promise<void> {
    this.#trying(() => this.#descriptor !== undefined && fdatasyncSync(this.#descriptor));
  }

  forget(secret: string): void {
    if (this.#descriptor === undefined) return;
    this.#trying(() => {
      const bytes = readFileSync(this.path);
      if (!bytes.includes(JSON.stringify(secret).slice(1, -1))) return;
      const lines = bytes.toString().trimEnd().split('\n');
      const clean = lines.map((line) => lineOf(redactedEvent(JSON.parse(line), this.secrets)));
      this.close();
      replaceFile(this.path, clean.join(''), { mode: 0o600, fsync: true });
    });
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  /** A log that lacks events would let a restart repeat what was done, should the run be killed before it can say so. */
  #empty(): void {
    try {
      truncateSync(this.path);
    } catch {
      // The run's end removes it.
    }
  }

  #trying(work: () => unknown): void {
    try {
      if (this.fault === undefined) work();
    } catch (error) {
      this.fault = error;
      this.#empty();
    }
  }
}
