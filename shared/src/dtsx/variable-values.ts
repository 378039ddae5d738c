import { type DataType, dt, familyOf, type TypeKind, unboundedText, type Value } from '../types/index.ts';
import { isTrue } from './xml/element.ts';

/** A package numbers the types of its variables as COM does, and Project.params as .NET does. */
type Coding = 'variant' | 'typeCode';

interface VariableType extends Record<Coding, number> {
  readonly type: DataType;
  /** Kinds that SSIS has no variables of, and that are written as this. */
  readonly standsFor?: readonly TypeKind[];
}

const text: VariableType = { type: unboundedText, variant: 8, typeCode: 18 };
const variableTypes: readonly VariableType[] = [
  text,
  { type: dt('DT_BOOL'), variant: 11, typeCode: 3 },
  { type: dt('DT_I1'), variant: 16, typeCode: 5 },
  { type: dt('DT_UI1'), variant: 17, typeCode: 6 },
  { type: dt('DT_I2'), variant: 2, typeCode: 7 },
  { type: dt('DT_UI2'), variant: 18, typeCode: 8 },
  { type: dt('DT_I4'), variant: 3, typeCode: 9 },
  { type: dt('DT_UI4'), variant: 19, typeCode: 10 },
  { type: dt('DT_I8'), variant: 20, typeCode: 11 },
  { type: dt('DT_UI8'), variant: 21, typeCode: 12 },
  { type: dt('DT_R4'), variant: 4, typeCode: 13 },
  { type: dt('DT_R8'), variant: 5, typeCode: 14 },
  { type: dt('DT_NUMERIC', 38, 10), variant: 14, typeCode: 15, standsFor: ['DT_DECIMAL', 'DT_CY'] },
  {
    type: dt('DT_DBTIMESTAMP'),
    variant: 7,
    typeCode: 16,
    standsFor: ['DT_DATE', 'DT_DBDATE', 'DT_DBTIMESTAMP2', 'DT_FILETIME'],
  },
];

export const objectCode = 13;

const monthFirst = /^(\d\d?)\/(\d\d?)\/(\d{1,4})/;
const yearFirst = /^(\d{4})-(\d\d)-(\d\d)/;
const clock = /(\d\d?):(\d\d)(?::(\d\d)(\.\d{1,3})?\d*)?\s*([AP]M)?/i;

/** A date with no day is COM's day zero. */
function readTimestamp(written: string): Value {
  const [us, iso, time] = [monthFirst.exec(written), yearFirst.exec(written), clock.exec(written)];
  if (!us && !iso && !time) return null;
  const [year = '1899', month = '12', day = '30'] = us ? [us[3], us[1], us[2]] : (iso?.slice(1) ?? []);
  const [, hours = '0', minutes = '00', seconds = '00', fraction = '', half] = time ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toUpperCase() === 'PM' ? 12 : 0) : hours;
  const two = (part: string | number): string => String(part).padStart(2, '0');
  return `${year.padStart(4, '0')}-${two(month)}-${two(day)} ${two(hour)}:${minutes}:${seconds}${fraction}`;
}

function writeTimestamp(value: string, coding: Coding): string {
  const [date = '', time = '00:00:00'] = value.split(' ');
  if (coding === 'typeCode') return `${date}T${time}`;
  const [year, month, day] = date.split('-');
  const hour = Number(time.slice(0, 2));
  const clockTime = ` ${hour % 12 || 12}${time.slice(2, 8)} ${hour < 12 ? 'AM' : 'PM'}`;
  return `${Number(month)}/${Number(day)}/${year}${time === '00:00:00' ? '' : clockTime}`;
}

export function readValue(code: string | undefined, written: string, coding: Coding): { type: DataType; value: Value } {
  const { type } = variableTypes.find((each) => String(each[coding]) === code) ?? text;
  const [family, trimmed] = [familyOf(type), written.trim()];
  if (family === 'text') return { type, value: written };
  if (family === 'boolean') return { type, value: String(isTrue(trimmed)) };
  if (family === 'timestamp') return { type, value: readTimestamp(trimmed) };
  return { type, value: trimmed.replace(',', '.').toLowerCase() || null };
}

export const variableTypeOf = ({ kind }: DataType): VariableType =>
  variableTypes.find(({ type, standsFor }) => type.kind === kind || standsFor?.includes(kind)) ?? text;

/** A variable of SSIS's is never NULL. */
export function writeValue(type: DataType, value: Value, coding: Coding): string {
  const family = familyOf(variableTypeOf(type).type);
  if (family === 'text') return value ?? '';
  if (family === 'timestamp') return writeTimestamp(value ?? '1899-12-30', coding);
  if (family !== 'boolean') return value ?? '0';
  if (coding === 'typeCode') return value ?? 'false';
  return value === 'true' ? '-1' : '0';
}
