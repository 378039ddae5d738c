import { basename } from 'node:path';
import { SaxesParser } from 'saxes';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { messageOf, UserError } from '../../user-error.ts';

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Elements are named without their namespace prefix. */
export interface XmlHandlers {
  open?(name: string, attributes: Attributes): void;
  /** `text` is what the element holds after its last child. */
  close?(name: string, text: string): void;
}

const notAWorkbook = (path: string, cause: string): UserError =>
  new UserError(
    `${basename(path)} is not a complete .xlsx workbook. If it is an .xls file or has a password, save it as .xlsx without one. (${cause})`,
  );

/** In MB, unzipped. A sheet passes through as a stream, but what the other parts hold stays in memory. */
const limits = { streamed: 16_384, kept: 1024 };

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** The XML parts of an .xlsx file, each read as a stream. */
export class Archive {
  private constructor(
    readonly path: string,
    private readonly zip: ZipFile,
    private readonly entries: ReadonlyMap<string, Entry>,
  ) {}

  static async open(path: string): Promise<Archive> {
    let zip: ZipFile | undefined;
    try {
      zip = await openPromise(path, { autoClose: false });
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
      return new Archive(path, zip, entries);
    } catch (error) {
      zip?.close();
      throw error instanceof Error && 'syscall' in error ? error : notAWorkbook(path, messageOf(error));
    }
  }

  /** Calls the handlers for a part, and pauses after each piece of it. */
  async *scan(part: string, handlers: XmlHandlers, megabytes = limits.streamed): AsyncGenerator<void> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw notAWorkbook(this.path, `it lacks ${part}`);
    // The stream fails if it gives more than this claims.
    if (entry.uncompressedSize > megabytes * 2 ** 20) {
      throw new UserError(
        `Unzipped, ${part} in ${basename(this.path)} is larger than ${megabytes} MB, the most that Millrace reads. Split the workbook, or save it as CSV.`,
      );
    }
    const parser = new SaxesParser();
    let text = '';
    const addText = (more: string): void => {
      text += more;
    };
    parser.on('text', addText);
    parser.on('cdata', addText);
    parser.on('opentag', ({ name, attributes }) => {
      text = '';
      handlers.open?.(localName(name), attributes);
    });
    parser.on('closetag', ({ name }) => handlers.close?.(localName(name), text));
    try {
      const decoder = new TextDecoder('utf-8', { fatal: true });
      for await (const bytes of await this.zip.openReadStreamPromise(entry)) {
        parser.write(decoder.decode(bytes, { stream: true }));
        yield;
      }
      parser.close();
    } catch (error) {
      throw notAWorkbook(this.path, messageOf(error));
    }
  }

  async read(part: string, handlers: XmlHandlers): Promise<void> {
    for await (const _ of this.scan(part, handlers, limits.kept));
  }

  close(): void {
    this.zip.close();
  }
}
