const codePages = new Map([
  ['utf-8', 65001],
  ['shift_jis', 932],
  ['gbk', 936],
  ['euc-kr', 949],
  ['big5', 950],
  ['ascii', 20127],
  ['iso-8859-1', 28591],
  ['iso-8859-2', 28592],
  ['iso-8859-15', 28605],
]);

/** The name of the encoding that Windows knows by this number. */
export const encodingOf = (codePage = 1252): string =>
  [...codePages].find(([, number]) => number === codePage)?.[0] ??
  (codePage === 874 || Math.floor(codePage / 10) === 125 ? `windows-${codePage}` : `cp${codePage}`);

export function codePageOf(encoding: string): number | undefined {
  const number = /^(?:windows-?|cp|ibm)(\d+)$/.exec(encoding)?.[1];
  return number ? Number(number) : codePages.get(encoding.replace('utf8', 'utf-8'));
}
