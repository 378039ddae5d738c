import { checkExpression } from '@millrace/shared/expressions';
import { convert, literal } from '@millrace/shared/plan';
import {
  type DataType,
  dt,
  familyOf,
  fractionDigits,
  isTemporal,
  settingsOf,
  totalDigits,
  typeFault,
  typeKinds,
  unboundedText,
  type Value,
} from '@millrace/shared/types';
import * as z from 'zod';
import { type Evaluation, evaluate } from '../engine/evaluate.ts';
import type { Workbench } from '../engine/workbench.ts';
import { messageOf, UserError } from '../user-error.ts';

const columnSchema = z.object({
  type: z.enum(typeKinds),
  value: z.union([z.string(), z.number(), z.boolean(), z.null()]),
  length: z.number().optional(),
  precision: z.number().optional(),
  scale: z.number().optional(),
  codePage: z.number().optional(),
});
const requestSchema = z.object({ expr: z.string(), columns: z.record(z.string(), columnSchema).nullish() });

type Column = z.infer<typeof columnSchema>;
type Request = z.infer<typeof requestSchema>;

type Answer =
  | { readonly value: Column['value']; readonly type: string }
  | { readonly error: 'parse' | 'type' | 'runtime'; readonly message: string };

export function readRequest(line: string): Request {
  try {
    return requestSchema.parse(JSON.parse(line));
  } catch (error) {
    throw new UserError(error instanceof z.ZodError ? z.prettifyError(error) : `This is not JSON. ${messageOf(error)}`);
  }
}

/** A setting that is left out is wide enough for the value. */
function typeOf(name: string, column: Column): DataType {
  if (column.type === 'DT_WSTR' && column.length === undefined) return unboundedText;
  const decimals = /\.(\d*)/.exec(String(column.value))?.[1]?.length ?? 0;
  const usual = { length: 8000, precision: 38, scale: decimals, codePage: 1252 };
  const type = dt(column.type, ...settingsOf(column.type).map(([setting]) => column[setting] ?? usual[setting]));
  const fault = typeFault(type);
  if (fault) throw new UserError(`Column ${name}: ${fault}`);
  return type;
}

const explain = ({ reason, offending }: NonNullable<Evaluation['failure']>): string =>
  offending === null ? reason : `${reason} Value: ${JSON.stringify(offending.slice(0, 200))}.`;

async function canonicalValue(
  workbench: Workbench,
  name: string,
  type: DataType,
  value: Column['value'],
): Promise<Value> {
  if (value === null) return null;
  if (typeof value === 'number' && familyOf(type) !== 'float' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new UserError(`Column ${name}: a JSON number this large loses digits. Give it as a string.`);
  }
  const [read] = await evaluate(workbench, convert(literal(unboundedText, String(value)), type));
  if (read?.failure) throw new UserError(`Column ${name}: ${explain(read.failure)}`);
  return read?.value ?? null;
}

/** Every date has a time, and every time has all the digits of its type. */
function paddedMoment(text: string, type: DataType): string {
  if (familyOf(type) === 'date') return `${text} 00:00:00.000`;
  const digits = fractionDigits(type);
  return digits === 0 || text.includes('.') ? text : text.replace(/\d\d:\d\d:\d\d/, `$&.${'0'.repeat(digits)}`);
}

/** A number is a JSON number only if every value of its type can be one. */
function jsonValue(text: Value, type: DataType): Column['value'] {
  if (text === null) return null;
  if (isTemporal(type)) return paddedMoment(text, type);
  const family = familyOf(type);
  if (family === 'boolean') return text === 'true';
  const isNumber = family === 'float' ? Number.isFinite(Number(text)) : family === 'integer' && totalDigits(type) <= 15;
  return isNumber ? Number(text) : text;
}

/** Throws a UserError for a column that contradicts its own type. */
export async function answerTo(workbench: Workbench, request: Request): Promise<Answer> {
  const columns = Object.entries(request.columns ?? {}).map(([name, column], index) => ({
    id: `column-${index}`,
    name,
    componentName: '',
    type: typeOf(name, column),
    value: column.value,
  }));
  const checked = checkExpression(request.expr, { columns, variables: [] });
  if ('fault' in checked) {
    const { kind, message, span } = checked.fault;
    return { error: kind, message: `${message} (At character ${span.from + 1}.)` };
  }
  const row: Value[] = [];
  for (const { name, type, value } of columns) row.push(await canonicalValue(workbench, name, type, value));
  const [result] = await evaluate(workbench, checked.scalar, { columns, rows: [row] });
  if (result?.failure) return { error: 'runtime', message: explain(result.failure) };
  return { value: jsonValue(result?.value ?? null, checked.scalar.type), type: checked.scalar.type.kind };
}
