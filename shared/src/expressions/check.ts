import type { ConversionRules, Scalar } from '../plan/scalar.ts';
import { convert, literal } from '../plan/scalars.ts';
import { type DataType, dt, fit, formatType, fractionDigits, textWidth, typeFault } from '../types/index.ts';
import { counted } from '../wording/index.ts';
import { canCast } from './casts.ts';
import { datePartNamed, datePartNames } from './date-parts.ts';
import { constantInteger } from './fold.ts';
import { datePart, expressionFunctions } from './functions.ts';
import { stringType } from './literals.ts';
import { binaryType, mismatchAdvice, unaryType } from './operators.ts';
import { parse } from './parse.ts';
import { resolveColumn, resolveColumnId, resolveVariable } from './resolve.ts';
import { isInteger, sharedType } from './result-types.ts';
import type { ExpressionScope } from './scope.ts';
import {
  ExpressionError,
  type ExpressionFault,
  type Syntax,
  type SyntaxOf,
  type TypeSyntax,
  typeFaultAt,
} from './syntax.ts';
import type { Span } from './tokenize.ts';

export interface ExpressionWarning {
  readonly message: string;
  readonly span: Span;
}

export type CheckedExpression =
  { readonly scalar: Scalar; readonly warnings: readonly ExpressionWarning[] } | { readonly fault: ExpressionFault };

/** `excessDecimals` governs casts to fewer decimals. Left out, they cut, as in SSIS. */
export type CheckOptions = Pick<ConversionRules, 'excessDecimals'>;

function typeOrFault(verdict: DataType | string, span: Span): DataType {
  if (typeof verdict === 'string') throw typeFaultAt(span, verdict);
  return verdict;
}

function checkedDatePart(part: Scalar, span: Span, functionName: string): Scalar {
  const name = part.op === 'literal' && part.value !== null ? datePartNamed(part.value, functionName) : undefined;
  if (name) return literal(stringType(name.length), name);
  const choices = datePartNames.map((choice) => `"${choice}"`).join(', ');
  throw typeFaultAt(span, `The part given to ${functionName} must be one of ${choices}, or a short form such as "dd".`);
}

const isPreciseLiteral = (scalar: Scalar): boolean =>
  scalar.op === 'convert' &&
  scalar.operand.op === 'literal' &&
  (scalar.type.kind === 'DT_DBTIMESTAMP2' || scalar.type.kind === 'DT_DBTIMESTAMPOFFSET');

class Checker {
  readonly warnings: ExpressionWarning[] = [];
  readonly #scope: ExpressionScope;
  readonly #rules: ConversionRules;

  constructor(scope: ExpressionScope, options: CheckOptions) {
    this.#scope = scope;
    this.#rules = { ...options, style: 'cast' };
  }

  /** Only an outermost cast or NULL gives a DT_STR. */
  whole(syntax: Syntax): Scalar {
    const scalar = this.#check(syntax);
    if (scalar.type.kind !== 'DT_STR' || syntax.kind === 'cast' || syntax.kind === 'null') return scalar;
    return convert(scalar, stringType(textWidth(scalar.type)));
  }

  #operand(syntax: Syntax): Scalar {
    if (syntax.kind === 'null' && syntax.target.kind === 'DT_STR') {
      throw typeFaultAt(syntax.span, 'NULL(DT_STR, …) cannot be part of a larger expression. Use NULL(DT_WSTR, …).');
    }
    return this.#check(syntax);
  }

  #check(syntax: Syntax): Scalar {
    switch (syntax.kind) {
      case 'literal':
        return literal(syntax.type, syntax.value);
      case 'null':
        return literal(this.#type(syntax.target), null);
      case 'column':
        return resolveColumn(syntax, this.#scope);
      case 'columnId':
        return resolveColumnId(syntax, this.#scope);
      case 'variable':
        return resolveVariable(syntax, this.#scope);
      case 'cast':
        return this.#cast(syntax);
      case 'unary': {
        const { operator, span } = syntax;
        const operand = this.#operand(syntax.operand);
        return { op: 'unary', operator, operand, type: typeOrFault(unaryType(operator, operand.type), span) };
      }
      case 'binary':
        return this.#binary(syntax);
      case 'conditional':
        return this.#conditional(syntax);
      case 'call':
        return this.#call(syntax);
    }
  }

  #type({ kind, settings, span }: TypeSyntax): DataType {
    const values = settings.map((setting) => {
      const scalar = this.#operand(setting);
      const value = isInteger(scalar.type) ? constantInteger(scalar) : undefined;
      if (value === undefined) throw typeFaultAt(setting.span, `A setting of ${kind} must be a constant integer.`);
      return Number(value);
    });
    const type = dt(kind, ...values);
    return typeOrFault(typeFault(type) ?? type, span);
  }

  #cast({ target, operand, span }: SyntaxOf<'cast'>): Scalar {
    const type = this.#type(target);
    const value = this.#check(operand);
    this.#requireCast(value.type, type, span);
    const { risk, phrase } = fit(value.type, type);
    const isShortLiteral = value.op === 'literal' && (value.value ?? '').length <= textWidth(type);
    if ((risk === 'truncation' || risk === 'codePage') && !isShortLiteral) {
      this.warnings.push({ span, message: `This ${formatType(value.type)} ${phrase} ${formatType(type)}.` });
    }
    return convert(value, type, this.#rules);
  }

  #requireCast(from: DataType, to: DataType, span: Span): void {
    if (canCast(from, to)) return;
    const between = [dt('DT_DATE'), dt('DT_WSTR'), dt('DT_STR')].find(
      (type) => canCast(from, type) && canCast(type, to),
    );
    const advice = between ? ` Cast it to ${between.kind} first.` : '';
    throw typeFaultAt(span, `${from.kind} cannot be cast to ${to.kind}.${advice}`);
  }

  #binary(syntax: SyntaxOf<'binary'>): Scalar {
    const { operator, span } = syntax;
    const [left, right] = [this.#operand(syntax.left), this.#operand(syntax.right)];
    const type = typeOrFault(binaryType(operator, left.type, right.type), span);
    if ((operator === '/' || operator === '%') && constantInteger(right) === 0n) {
      throw typeFaultAt(syntax.right.span, 'The divisor is zero.');
    }
    return { op: 'binary', operator, left, right, type };
  }

  #conditional(syntax: SyntaxOf<'conditional'>): Scalar {
    const condition = this.#operand(syntax.condition);
    if (condition.type.kind !== 'DT_BOOL') {
      throw typeFaultAt(syntax.condition.span, `The condition must be a Boolean, not ${condition.type.kind}.`);
    }
    const [whenTrue, whenFalse] = [this.#operand(syntax.whenTrue), this.#operand(syntax.whenFalse)];
    const [a, b] = [whenTrue.type, whenFalse.type];
    const verdict = sharedType(a, b) ?? `One branch gives ${a.kind}, and the other ${b.kind}. ${mismatchAdvice(a, b)}`;
    const type = typeOrFault(verdict, { from: syntax.whenTrue.span.from, to: syntax.whenFalse.span.to });
    return { op: 'conditional', condition, whenTrue, whenFalse, type };
  }

  #call(syntax: SyntaxOf<'call'>): Scalar {
    const name = syntax.name.toUpperCase();
    const definition = expressionFunctions.find((candidate) => candidate.name === name);
    if (!definition) throw typeFaultAt(syntax.nameSpan, `There is no function ${syntax.name}.`);
    const { parameters, signature } = definition;
    const wrongCount = (): ExpressionError => {
      const takes = parameters.length > 0 ? counted(parameters.length, 'argument') : 'no arguments';
      const advice = name === 'ISNULL' && syntax.args.length === 2 ? ' To replace a NULL, use REPLACENULL.' : '';
      return typeFaultAt(syntax.span, `${signature} takes ${takes}, not ${syntax.args.length}.${advice}`);
    };
    if (syntax.args.length > parameters.length) throw wrongCount();
    const args = parameters.map(([parameter, rule], index) => {
      const argument = syntax.args[index];
      if (!argument) throw wrongCount();
      const needs = `The ${parameter} given to ${name} must be ${rule.description}`;
      if (rule === datePart && argument.kind !== 'literal') throw typeFaultAt(argument.span, `${needs}.`);
      const value = this.#operand(argument);
      if (rule === datePart) return checkedDatePart(value, argument.span, name);
      if (!rule.accepts(value.type)) throw typeFaultAt(argument.span, `${needs}, not ${value.type.kind}. Add a cast.`);
      return value;
    });
    this.#checkTogether(name, args, syntax.span);
    return { op: 'call', name, args, type: definition.result(...args) };
  }

  /** The rules that are not about the type of one argument. */
  #checkTogether(name: string, [first, second, third]: readonly Scalar[], span: Span): void {
    if (name === 'REPLACENULL' && first && second) this.#requireCast(second.type, first.type, span);
    if (['DAY', 'MONTH', 'YEAR'].includes(name) && first && isPreciseLiteral(first)) {
      throw typeFaultAt(
        span,
        `${name} does not take a literal cast to ${first.type.kind}. Use DATEPART, or DT_DBTIMESTAMP.`,
      );
    }
    if (name === 'DATEADD' && third && fractionDigits(third.type) > 3) {
      this.warnings.push({ span, message: 'DATEADD gives a DT_DBTIMESTAMP, which keeps three digits of a second.' });
    }
  }
}

/** Parses and types an expression, in its written or its stored form. A mistake in it is a fault, never an exception. */
export function checkExpression(text: string, scope: ExpressionScope, options: CheckOptions = {}): CheckedExpression {
  const checker = new Checker(scope, options);
  try {
    return { scalar: checker.whole(parse(text)), warnings: checker.warnings };
  } catch (error) {
    if (error instanceof ExpressionError) return { fault: error.fault };
    throw error;
  }
}
