import { closeSync, constants, existsSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { LogProviderKind } from '@millrace/shared/document';
import { tryLock } from 'fs-native-extensions';
import { requireFolder } from '../file-operations/places.ts';
import { mayNeedGuard } from '../formats/flat/guard-formulas.ts';
import { messageOf, UserError } from '../user-error.ts';
import type { LogEntry, LogStore } from './entry.ts';

/** How a kind of log file starts and ends, and what goes between. */
interface Layout {
  readonly kind: string;
  /** Tells a log from a file that was chosen by mistake. */
  readonly signature: RegExp;
  readonly head: string;
  readonly tail: string;
  /** Goes before a run's entries where another's have been written last. */
  readonly divider: string;
  print(entry: LogEntry): string;
}

function fieldsOf({ event, computer, operator, source, sourceid, executionid, time, datacode, message }: LogEntry) {
  const times = { starttime: time.slice(0, 19), endtime: time.slice(0, 19) };
  return { event, computer, operator, source, sourceid, executionid, ...times, datacode, databytes: '0x', message };
}

/** On one line, so that no text can pass for another entry, and never a formula to a spreadsheet. */
function csvField(value: string | number): string {
  if (typeof value === 'number') return String(value);
  const line = value.replace(/\r\n|[\n\r\u2028\u2029]/g, ' ');
  const text = line.trim() !== '' && mayNeedGuard(line) ? `'${line}` : line;
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const textLayout: Layout = {
  kind: 'a text log',
  signature: /^\uFEFF?#Fields:/,
  head: '#Fields: event,computer,operator,source,sourceid,executionid,starttime,endtime,datacode,databytes,message\r\n',
  tail: '',
  divider: '',
  print: (entry) =>
    `${Object.values(fieldsOf({ ...entry, message: entry.message || '(null)' }))
      .map(csvField)
      .join(',')}\r\n`,
};

const xmlEscapes: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\r': '&#13;', '\n': '&#10;' };

const xmlLayout: Layout = {
  kind: 'an XML log',
  signature: /^\uFEFF?(<\?xml[^>]*>)?\s*<dtslogs>/,
  head: '<?xml version="1.0"?>\r\n<dtslogs>\r\n<dtslog>\r\n',
  tail: '</dtslog>\r\n</dtslogs>\r\n',
  divider: '</dtslog>\r\n<dtslog>\r\n',
  print(entry) {
    const { event, message, ...rest } = fieldsOf(entry);
    const elements = Object.entries({ event, message, ...rest }).map(
      ([name, value]) =>
        `<${name}>${String(value).replace(/[&<>\r\n]/g, (found) => xmlEscapes[found] ?? found)}</${name}>`,
    );
    return `<record>${elements.join('')}</record>\r\n`;
  },
};

const folderAdvice = 'Create it, or choose another.';

function textAt(descriptor: number, position: number, length: number): string {
  const buffer = Buffer.alloc(length);
  return buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, length, position));
}

function writeAt(descriptor: number, position: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) done += writeSync(descriptor, bytes, done, undefined, position + done);
}

/** A file that any number of runs add to, each under the system's lock. It is whole after every write, and closed between them. */
export class LogFile implements LogStore {
  readonly key: string;
  /** As this run last left it. */
  #size = 0;
  private readonly layout: Layout;

  constructor(
    private readonly path: string,
    kind: LogProviderKind,
  ) {
    this.layout = kind === 'xmlFile' ? xmlLayout : textLayout;
    this.key = `${kind} ${path}`;
  }

  /** Throws where `open` would, but creates nothing. */
  check(): void {
    requireFolder(dirname(this.path), folderAdvice);
    if (!existsSync(this.path)) return;
    const descriptor = this.#openFile();
    try {
      // A file that is locked is being added to, and so is a log.
      if (tryLock(descriptor)) this.#requireOwnKind(descriptor, fstatSync(descriptor).size);
    } finally {
      closeSync(descriptor);
    }
  }

  async open(): Promise<void> {
    await this.write([]);
  }

  async write(entries: readonly LogEntry[]): Promise<boolean> {
    const descriptor = this.#openFile();
    try {
      if (!tryLock(descriptor)) return false;
      const { size } = fstatSync(descriptor);
      this.#requireOwnKind(descriptor, size);
      if (entries.length > 0) this.#add(descriptor, size, entries);
      return true;
    } finally {
      closeSync(descriptor);
    }
  }

  #openFile(): number {
    try {
      return openSync(this.path, constants.O_RDWR | constants.O_CREAT);
    } catch (error) {
      requireFolder(dirname(this.path), folderAdvice);
      throw new UserError(`${this.path} cannot be written. (${messageOf(error)})`);
    }
  }

  #requireOwnKind(descriptor: number, size: number): void {
    if (size === 0) return;
    const { kind, signature, tail } = this.layout;
    const end = textAt(descriptor, Math.max(size - tail.length, 0), tail.length);
    if (signature.test(textAt(descriptor, 0, 200)) && end === tail) return;
    throw new UserError(
      `${basename(this.path)} is not ${kind} that Millrace can add to. Move it, or choose another file.`,
    );
  }

  #add(descriptor: number, size: number, entries: readonly LogEntry[]): void {
    const { head, tail, divider, print } = this.layout;
    const start = size === 0 ? 0 : size - tail.length;
    const lead = size === 0 ? head : size === this.#size ? '' : divider;
    try {
      writeAt(descriptor, start, lead + entries.map(print).join('') + tail);
    } catch (error) {
      // A full disk must not leave half a line.
      ftruncateSync(descriptor, size);
      if (size > 0) writeAt(descriptor, start, tail);
      throw error;
    }
    this.#size = fstatSync(descriptor).size;
  }
}
