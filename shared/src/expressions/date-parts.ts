/** Each date part, with its short forms. */
const dateParts = {
  year: ['yy', 'yyyy'],
  quarter: ['qq', 'q'],
  month: ['mm', 'm'],
  dayofyear: ['dy', 'y'],
  day: ['dd', 'd'],
  week: ['wk', 'ww'],
  weekday: ['dw', 'w'],
  hour: ['hh'],
  minute: ['mi', 'n'],
  second: ['ss', 's'],
  millisecond: ['ms'],
};

export const datePartNames: readonly string[] = Object.keys(dateParts);

/** The full name of a date part, in lower case. DATEPART alone does not know `w`. */
export function datePartNamed(text: string, functionName: string): string | undefined {
  const wanted = text.toLowerCase();
  if (wanted === 'w' && functionName === 'DATEPART') return undefined;
  return Object.entries(dateParts).find(([name, shortForms]) => name === wanted || shortForms.includes(wanted))?.[0];
}
