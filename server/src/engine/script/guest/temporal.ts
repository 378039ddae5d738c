import type { Field } from '../protocol.ts';

/** Checks text for a date or time column, and spells it canonically. It runs inside the sandbox. */
export function temporalWriter(field: Field, refuse: (reason: string) => never): (text: string) => string {
  const hasDate = field.family !== 'time';
  const hasTime = field.family !== 'date';
  const hasOffset = field.kind === 'DT_DBTIMESTAMPOFFSET';
  const date = '(?<year>\\d{4})-(?<month>0[1-9]|1[0-2])-(?<day>0[1-9]|[12]\\d|3[01])';
  const time = '(?<time>(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d)(?:\\.(?=\\d)(?<fraction>\\d*?)0*)?';
  const offset = ' ?(?<offset>Z|[+-](?:(?:0\\d|1[0-3]):[0-5]\\d|14:00))';
  const timestamp = hasOffset ? `${date}[ T]${time}${offset}` : `${date}(?:[ T]${time})?`;
  const pattern = new RegExp(`^${hasDate && hasTime ? timestamp : hasDate ? date : time}$`);
  const example = [hasDate && '2024-03-01', hasTime && '08:00:00', hasOffset && '+05:30'].filter(Boolean).join(' ');

  return (text) => {
    const parts = pattern.exec(text)?.groups ?? refuse(`it is not a valid value in the form ${example}`);
    const { year, month, day, time = '00:00:00', fraction = '', offset } = parts;
    if (fraction.length > field.scale) refuse(`it has more than ${field.scale} decimal places of a second`);
    const clock = fraction ? `${time}.${fraction.padEnd(field.scale, '0')}` : time;
    if (!hasDate) return clock;
    if (Number(year) < field.firstYear) refuse(`it is before the year ${field.firstYear}`);
    // The calendar repeats every 400 years, and Date.UTC would take a year below 100 for one of the 1900s.
    if (Number(day) > 28 && Number(day) > new Date(Date.UTC(Number(year) + 400, Number(month), 0)).getUTCDate())
      refuse('that month has no such day');
    if (!hasTime) return text;
    const zone = offset === 'Z' || offset === '-00:00' ? '+00:00' : offset;
    return `${year}-${month}-${day} ${clock}${zone ? ` ${zone}` : ''}`;
  };
}
