import iconv from 'iconv-lite';

export const utf8 = 65001;

export interface CodePage {
  /** The bytes of each character, in hex. */
  readonly bytes: ReadonlyMap<string, string>;
  /** A regular expression for any character that the code page lacks. */
  readonly missing: string;
  /** A regular expression for a character of two bytes, if there are any. */
  readonly doubleByte?: string;
}

const known = new Map<number, CodePage>();
const encodingNames: Readonly<Record<number, string>> = { 20127: 'ascii', 28591: 'latin1' };
const doubleBytePages = [932, 936, 949, 950];

const bytesFrom = (first: number): number[] => Array.from({ length: 0x100 - first }, (_, index) => first + index);

const escaped = (code: number): string =>
  code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : String.fromCharCode(code);

function classOtherThan(characters: readonly string[]): string {
  const codes = new Set(characters.map((character) => character.charCodeAt(0)));
  const ranges = [...codes].map((code) => {
    if (!codes.has(code - 1)) return escaped(code);
    return codes.has(code + 1) ? '' : `-${escaped(code)}`;
  });
  return `[^${ranges.join('')}]`;
}

function tabulate(number: number): CodePage {
  const encoding = encodingNames[number] ?? `cp${number}`;
  const leads = doubleBytePages.includes(number) ? bytesFrom(0x81) : [];
  const sequences = [
    ...bytesFrom(0).map((byte) => [byte]),
    ...leads.flatMap((lead) => bytesFrom(0x40).map((trail) => [lead, trail])),
  ];
  const characters = sequences
    .map((sequence) => iconv.decode(Buffer.from(sequence), encoding))
    .filter((character) => character.length === 1 && character !== '\uFFFD')
    .sort();
  const bytes = new Map(
    characters.map((character) => [character, iconv.encode(character, encoding).toString('hex').toUpperCase()]),
  );
  const singles = characters.filter((character) => bytes.get(character)?.length === 2);
  const doubleByte = singles.length < characters.length ? classOtherThan(singles) : undefined;
  return { bytes, missing: classOtherThan(characters), doubleByte };
}

/** Any code page but UTF-8, which needs no table. */
export function codePage(number: number): CodePage {
  const page = known.get(number) ?? tabulate(number);
  known.set(number, page);
  return page;
}
