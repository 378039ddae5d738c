import type { Scalar } from '@millrace/shared/plan';
import { type DataType, isCanonicalInteger, isNumeric, type TypedValue, unboundedText } from '@millrace/shared/types';
import { UserError } from '../../user-error.ts';
import { carrierOf, literalOf } from './carriers.ts';
import { convert } from './conversions/convert.ts';
import type { Implementations } from './functions/call.ts';
import { dateFunctions } from './functions/dates.ts';
import { mathFunctions } from './functions/math.ts';
import { stringFunctions } from './functions/strings.ts';
import { arithmetic, bitwise, changeSign } from './operators/arithmetic.ts';
import { compare } from './operators/comparison.ts';
import type { Steps, Term } from './steps.ts';
import { textOf } from './text-of.ts';

type Node<Op extends Scalar['op']> = Extract<Scalar, { op: Op }>;

export interface RowSource {
  /** The SQL name of a column. */
  column(id: string): string;
  readonly variables: ReadonlyMap<string, TypedValue>;
}

const functions: Implementations = {
  ...mathFunctions,
  ...stringFunctions,
  ...dateFunctions,
  ISNULL: (_, { sql }) => `(${sql} IS NULL)`,
};

const isNullLiteral = (scalar: Scalar): boolean => scalar.op === 'literal' && scalar.value === null;

/** Turns scalars into steps. */
export class Lowering {
  readonly #steps: Steps;
  readonly #row: RowSource;

  constructor(steps: Steps, row: RowSource) {
    this.#steps = steps;
    this.#row = row;
  }

  term(scalar: Scalar): Term {
    if (scalar.op === 'literal') return this.#constant(scalar);
    if (scalar.op === 'variable') return this.#variable(scalar);
    return this.#steps.term(this.#inline(scalar), scalar.type);
  }

  /** SQL that must be used only once. Long chains of `+`, `&&` and `?:` stay in one step this way. */
  #inline(scalar: Scalar): string {
    switch (scalar.op) {
      case 'column':
        return this.#steps.given(this.#row.column(scalar.id));
      case 'literal':
      case 'variable':
        return this.term(scalar).sql;
      case 'convert':
        return this.#convert(scalar);
      case 'unary':
        return this.#unary(scalar);
      case 'binary':
        return this.#binary(scalar);
      case 'conditional':
        return this.#conditional(scalar);
      case 'call':
        return this.#call(scalar);
      case 'fail':
        return this.#fail(scalar);
    }
  }

  #constant({ type, value }: TypedValue): Term {
    return { sql: this.#steps.given(literalOf(type, value)), type, constant: value };
  }

  /** A variable's value was typed by a person, so it is read as a source's text is. */
  #variable({ name, type }: Node<'variable'>): Term {
    const variable = this.#row.variables.get(name);
    if (!variable) throw new UserError(`The variable ${name} has no value.`);
    // Planning the checked conversion of a loop's counter would take longer than all the rest of a turn.
    if (isCanonicalInteger(type, variable.value))
      return { sql: this.#steps.given(literalOf(type, variable.value)), type };
    const text = this.#constant({ type: unboundedText, value: variable.value });
    return convert(this.#steps, text, type, { style: 'exact' });
  }

  /** A product that is at once cast to fewer whole digits is computed in that type, and so can stay within 64 bits. */
  #convert({ operand, type, rules }: Node<'convert'>): string {
    const keepsScale =
      type.kind === 'DT_NUMERIC' && operand.type.kind === type.kind && operand.type.scale === type.scale;
    if (keepsScale && operand.op === 'binary' && operand.operator === '*') return this.#binary({ ...operand, type });
    return convert(this.#steps, this.term(operand), type, rules).sql;
  }

  #unary({ operator, operand }: Node<'unary'>): string {
    if (operator === '!') return `(NOT ${this.#inline(operand)})`;
    const value = this.term(operand);
    return operator === '~' ? `(~(${value.sql}))` : changeSign(this.#steps, value, (sql) => `(-(${sql}))`);
  }

  #binary(node: Node<'binary'>): string {
    const { operator, type } = node;
    if (operator === '&&' || operator === '||') return this.#logic(node);
    if (operator === '+' && !isNumeric(type)) {
      // Without the cast, a NULL operand would leave the result with no type.
      return `(${this.#inline(node.left)} || ${this.#inline(node.right)})::${carrierOf(type)}`;
    }
    const [left, right] = [this.term(node.left), this.term(node.right)];
    switch (operator) {
      case '+':
      case '-':
      case '*':
      case '/':
      case '%':
        return arithmetic(this.#steps, { left, operator, right, type });
      case '&':
      case '|':
      case '^':
        return bitwise(left, operator, right, type);
      default:
        return compare(this.#steps, left, operator, right, node.comparison);
    }
  }

  /** The right side's failure counts only where the left does not settle the matter, so `n != 0 && 1 / n > 2` is safe. */
  #logic({ operator, left, right }: Node<'binary'>): string {
    const first = this.#inline(left);
    const { result: second, mark } = this.#steps.apart(() => this.#inline(right));
    const decider = mark ? this.#steps.name(first) : first;
    if (mark) this.#steps.addMark(`CASE WHEN ${decider} IS DISTINCT FROM ${operator === '||'} THEN ${mark} END`);
    return `(${decider} ${operator === '&&' ? 'AND' : 'OR'} ${second})`;
  }

  #branch(scalar: Scalar, type: DataType): { result: string; mark?: string } {
    const isWidenedText = type.kind === 'DT_WSTR' && scalar.type.kind === 'DT_WSTR';
    return this.#steps.apart(() =>
      isWidenedText ? this.#inline(scalar) : convert(this.#steps, this.term(scalar), type).sql,
    );
  }

  #conditional({ condition, whenTrue, whenFalse, type }: Node<'conditional'>): string {
    const inline = this.#inline(condition);
    const [yes, no] = [this.#branch(whenTrue, type), this.#branch(whenFalse, type)];
    // DuckDB picks rows faster by a comparison than by a column of its results.
    if (!yes.mark && !no.mark) {
      if (isNullLiteral(whenTrue)) return `CASE WHEN NOT ${inline} THEN ${no.result} END`;
      if (isNullLiteral(whenFalse)) return `CASE WHEN ${inline} THEN ${yes.result} END`;
    }
    const sql = this.#steps.name(inline);
    const otherwise = condition.op === 'call' && condition.name === 'ISNULL' ? 'ELSE' : `WHEN NOT ${sql} THEN`;
    const pick = (a = 'NULL', b = 'NULL'): string => `CASE WHEN ${sql} THEN ${a} ${otherwise} ${b} END`;
    if (yes.mark || no.mark) this.#steps.addMark(pick(yes.mark, no.mark));
    return pick(yes.result, no.result);
  }

  #replaceNull(value: Scalar, replacement: Scalar, type: DataType): string {
    const { sql } = convert(this.#steps, this.term(value), type);
    const { result, mark } = this.#steps.apart(() => convert(this.#steps, this.term(replacement), type).sql);
    if (mark) this.#steps.addMark(`CASE WHEN ${sql} IS NULL THEN ${mark} END`);
    return `coalesce(${sql}, ${result})`;
  }

  #call({ name, args, type }: Node<'call'>): string {
    const [first, second] = args;
    if (name === 'REPLACENULL' && first && second) return this.#replaceNull(first, second, type);
    const implementation = functions[name];
    if (!implementation) throw new Error(`The engine has no function ${name}.`);
    const terms = args.map((arg) => this.term(arg));
    return `(${implementation({ steps: this.#steps, name, type, args: terms }, ...terms)})`;
  }

  #fail({ reason, offending, type }: Node<'fail'>): string {
    const culprit = offending && this.#steps.apart(() => this.term(offending)).result;
    this.#steps.check('true', { kind: 'conversion', reason, offending: culprit && textOf(culprit.sql, culprit.type) });
    return literalOf(type, null);
  }
}
