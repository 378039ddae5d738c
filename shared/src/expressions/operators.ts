import type { BinaryOperator, UnaryOperator } from '../plan/scalar.ts';
import { type DataType, dt, familyOf, isNumeric, isTemporal, sameType, textWidth } from '../types/index.ts';
import { stringType } from './literals.ts';
import { isBlob, isInteger, isString, isUnsigned, numericResult, sharedType } from './result-types.ts';

/** The type of an operation, or a sentence that says why it has none. */
type Verdict = DataType | string;

const boolean = dt('DT_BOOL');
const isBoolean = (type: DataType): boolean => type.kind === 'DT_BOOL';

export function unaryType(operator: UnaryOperator, type: DataType): Verdict {
  if (operator === '!') return isBoolean(type) ? type : `! needs a Boolean, not ${type.kind}.`;
  if (operator === '~') return isInteger(type) ? type : `~ needs an integer, not ${type.kind}.`;
  if (isUnsigned(type)) return `${type.kind} is unsigned, so it cannot be negated. Cast it to a signed type.`;
  return isNumeric(type) ? type : `- needs a number, not ${type.kind}.`;
}

/** What to do about two types that do not go together. */
export function mismatchAdvice(a: DataType, b: DataType): string {
  if (isInteger(a) && isInteger(b)) return 'No integer type holds both. Cast one of them.';
  if (isTemporal(a) && isTemporal(b)) return 'One has a date, and the other only a time. Cast one of them.';
  return 'Cast one to the type of the other.';
}

function arithmeticType(operator: BinaryOperator, a: DataType, b: DataType, operands: string): Verdict {
  if (operator === '+' && isString(a) && isString(b)) return stringType(textWidth(a) + textWidth(b));
  if (operator === '+' && isBlob(a) && sameType(a, b)) return a;
  if (operator === '%' && !(isInteger(a) && isInteger(b))) return `% needs two integers, not ${operands}.`;
  if (isTemporal(a) || isTemporal(b)) {
    return `${operator} does not work on ${operands}. Use DATEADD or DATEDIFF, or cast to a string.`;
  }
  if (!isNumeric(a) || !isNumeric(b)) {
    const needs = operator === '+' ? 'two numbers or two strings' : 'two numbers';
    return `${operator} needs ${needs}, not ${operands}. Add a cast, such as ${operator === '+' ? '(DT_WSTR,20)' : '(DT_I4)'}.`;
  }
  const type = numericResult(a, b, operator);
  if (!type) return `${operator} cannot combine ${operands}. ${mismatchAdvice(a, b)}`;
  const { scale = 0 } = type;
  return scale > 38 ? `This product needs ${scale} decimals, and DT_NUMERIC holds 38. Cast a factor to fewer.` : type;
}

function bitwiseType(operator: BinaryOperator, a: DataType, b: DataType, operands: string): Verdict {
  if (isInteger(a) && isInteger(b)) {
    const type = isUnsigned(a) === isUnsigned(b) ? numericResult(a, b) : undefined;
    return type ?? `${operator} needs integers that are both signed or both unsigned, not ${operands}.`;
  }
  const advice = isBoolean(a) !== isBoolean(b) ? ` A comparison binds tighter than ${operator}: add parentheses.` : '';
  return `${operator} needs two integers, not ${operands}.${advice}`;
}

function comparisonType(operator: BinaryOperator, a: DataType, b: DataType, operands: string): Verdict {
  if (!sharedType(a, b)) return `${operator} cannot compare ${operands}. ${mismatchAdvice(a, b)}`;
  const hasOrder = !isBlob(a) && !['boolean', 'guid', 'binary'].includes(familyOf(a));
  return hasOrder || operator === '==' || operator === '!=' ? boolean : `${a.kind} has no order. Use == or !=.`;
}

export function binaryType(operator: BinaryOperator, a: DataType, b: DataType): Verdict {
  const operands = `${a.kind} and ${b.kind}`;
  switch (operator) {
    case '&&':
    case '||':
      return isBoolean(a) && isBoolean(b) ? boolean : `${operator} needs two Booleans, not ${operands}.`;
    case '&':
    case '|':
    case '^':
      return bitwiseType(operator, a, b, operands);
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
      return arithmeticType(operator, a, b, operands);
    default:
      return comparisonType(operator, a, b, operands);
  }
}
