import type { Value } from '@millrace/shared/types';
import { type ParsedTokenInfo, Tokenizer, TokenParser, TokenType } from '@streamparser/json';

export interface JsonRecord {
  /** A nested array or object is given as its JSON text. */
  readonly members: ReadonlyMap<string, Value>;
  readonly line: number;
  readonly raw: string;
  readonly fault?: string;
}

interface Token {
  readonly type: TokenType;
  /** A string's content, and any other token as it is written. */
  readonly text: string;
  /** The number of arrays and objects around it. */
  readonly depth: number;
}

/** Remembers each number as it is written, since a double would round it. */
class ExactTokenizer extends Tokenizer {
  lastNumber = '';

  constructor() {
    super();
    // Its own decoder takes each U+FEFF in a string for a byte-order mark, and drops it.
    Reflect.get(this, 'bufferedString').decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  }

  protected override parseNumber(text: string): number {
    this.lastNumber = text;
    return 0;
  }
}

const jsonOf = (tokens: readonly Token[]): string =>
  tokens.map(({ type, text }) => (type === TokenType.STRING ? JSON.stringify(text) : text)).join('');

function recordOf(tokens: readonly Token[], line: number): JsonRecord {
  const members = new Map<string, Value>();
  const record = { members, line, raw: jsonOf(tokens) };
  const [opening] = tokens;
  if (opening?.type !== TokenType.LEFT_BRACE) return { ...record, fault: 'The record is not a JSON object.' };
  let start = 1;
  for (const [end, { type, depth }] of tokens.entries()) {
    const endsMember = end === tokens.length - 1 || (type === TokenType.COMMA && depth === opening.depth + 1);
    const [key, first] = [tokens[start], tokens[start + 2]];
    if (!endsMember || !key || !first) continue;
    if (members.has(key.text)) return { ...record, fault: `The record has the key ${key.text} twice.` };
    const value = end > start + 3 ? jsonOf(tokens.slice(start + 2, end)) : first.text;
    members.set(key.text, first.type === TokenType.NULL ? null : value);
    start = end + 1;
  }
  return record;
}

/** Where a value is: the key of each object around it, and null for each array. */
export type Place = readonly (string | null)[];

/** Takes JSON in pieces, and collects the values at the places that `isRecord` picks. Bad JSON makes it throw. */
export class JsonScanner {
  /** The line that is being written to it. */
  line = 1;
  readonly #tokenizer = new ExactTokenizer();
  readonly #place: (string | null)[] = [];
  readonly #records: JsonRecord[] = [];
  #current?: { readonly tokens: Token[]; readonly line: number; readonly depth: number };
  #lastString = '';

  constructor(isRecord: (place: Place, token: TokenType) => boolean) {
    // With no paths to report, the parser only checks the grammar.
    const grammar = new TokenParser({ paths: [], keepStack: false, separator: '' });
    this.#tokenizer.onToken = (token) => {
      grammar.write(token);
      this.#take(token, isRecord);
    };
  }

  get isInsideValue(): boolean {
    return this.#place.length > 0;
  }

  write(text: string): void {
    this.#tokenizer.write(text);
  }

  takeRecords(): JsonRecord[] {
    return this.#records.splice(0);
  }

  #take({ token: type, value }: ParsedTokenInfo, isRecord: (place: Place, token: TokenType) => boolean): void {
    const place = this.#place;
    if (type === TokenType.RIGHT_BRACE || type === TokenType.RIGHT_BRACKET) place.pop();
    const depth = place.length;
    if (!this.#current && type !== TokenType.COMMA && isRecord(place, type)) {
      this.#current = { tokens: [], line: this.line, depth };
    }
    const text = type === TokenType.NUMBER ? this.#tokenizer.lastNumber : String(value);
    this.#current?.tokens.push({ type, text, depth });

    if (type === TokenType.STRING) this.#lastString = text;
    else if (type === TokenType.COLON) place[depth - 1] = this.#lastString;
    else if (type === TokenType.LEFT_BRACE) place.push('');
    else if (type === TokenType.LEFT_BRACKET) place.push(null);

    if (this.#current?.depth !== place.length) return;
    this.#records.push(recordOf(this.#current.tokens, this.#current.line));
    this.#current = undefined;
  }
}
