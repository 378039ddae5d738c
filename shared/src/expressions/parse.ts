import type { BinaryOperator } from '../plan/scalar.ts';
import { dt, settingsOf } from '../types/index.ts';
import { numberLiteral, stringLiteral } from './literals.ts';
import { typeKindNamed } from './scope.ts';
import { type ExpressionError, parseFault, type Syntax, type SyntaxShape, type TypeSyntax } from './syntax.ts';
import { nameIn, type Span, type Token, tokenize } from './tokenize.ts';

/** Parentheses, calls, casts and signs within one another. */
const deepestNesting = 100;
/** Operations that each work on the result of the next, as in `a + b + c` or `a ? 1 : b ? 2 : 3`. */
const longestChain = 500;

/** Loosest first. */
const levels: readonly (readonly BinaryOperator[])[] = [
  ['||'],
  ['&&'],
  ['|'],
  ['^'],
  ['&'],
  ['==', '!='],
  ['<', '>', '<=', '>='],
  ['+', '-'],
  ['*', '/', '%'],
];

const invalidStarts: readonly (readonly [RegExp, string])[] = [
  [/^"/, 'This string has no closing quote.'],
  [/^'/, 'Strings take double quotes: "text".'],
  [/^@?\[/, 'This name has no closing bracket.'],
  [/^@/, 'The name of a variable must follow @ directly, as in @[User::Name].'],
  [/^=/, 'There is no = operator. To compare, write ==, !=, <= or >=, with no space inside.'],
  [/^[“”„]/, 'Strings take straight double quotes: "text".'],
];

const otherSpellings = new Map([
  ['AND', 'Write && instead.'],
  ['OR', 'Write || instead.'],
  ['IS', 'To test for NULL, write ISNULL(value).'],
  ['AS', 'A cast comes before its value: (DT_I4)value.'],
]);

class Parser {
  readonly #tokens: readonly Token[];
  readonly #heights = new Map<Syntax, number>();
  #position = 0;
  #nesting = 0;

  constructor(text: string) {
    this.#tokens = tokenize(text);
  }

  whole(): Syntax {
    if (this.#tokens.length === 0) throw parseFault({ from: 0, to: 0 }, 'The expression is empty.');
    const syntax = this.#expression();
    if (this.#peek()) throw this.#unexpected('an operator');
    return syntax;
  }

  #expression(chained = 0): Syntax {
    const start = this.#upcoming();
    const condition = this.#binary(0);
    if (!this.#accept('?')) return condition;
    const whenTrue = this.#nested(() => this.#expression());
    this.#expect(':');
    this.#limitChain(chained, condition.span);
    const whenFalse = this.#expression(chained + 1);
    const parts = { condition, whenTrue, whenFalse };
    return this.#node(start, { kind: 'conditional', ...parts }, Object.values(parts));
  }

  #binary(loosest: number): Syntax {
    const start = this.#upcoming();
    let left = this.#operand();
    for (;;) {
      const text = this.#peek()?.text;
      const level = levels.findIndex((operators) => operators.some((operator) => operator === text));
      const operator = levels[level]?.find((candidate) => candidate === text);
      if (!operator || level < loosest) return left;
      this.#position++;
      const right = this.#binary(level + 1);
      left = this.#node(start, { kind: 'binary', operator, left, right }, [left, right]);
    }
  }

  #operand(): Syntax {
    const token = this.#peek();
    if (!token) throw this.#unexpected('a value');
    const { text } = token;
    if (text === '(') return this.#nested(() => this.#parenthesised(token));
    if (text === '-' || text === '!' || text === '~') {
      this.#position++;
      const operand = this.#nested(() => this.#operand());
      return this.#node(token, { kind: 'unary', operator: text, operand }, [operand]);
    }
    if (['operator', 'punctuation', 'invalid'].includes(token.kind)) throw this.#unexpected('a value');
    this.#position++;
    if (token.kind === 'name' && this.#accept('(')) return this.#nested(() => this.#call(token));
    return this.#node(token, this.#leaf(token));
  }

  #leaf(token: Token): SyntaxShape {
    switch (token.kind) {
      case 'number':
        return { kind: 'literal', ...numberLiteral(token) };
      case 'string':
        return { kind: 'literal', ...stringLiteral(token) };
      case 'boolean':
        return { kind: 'literal', type: dt('DT_BOOL'), value: token.text.toLowerCase() };
      case 'columnId':
        return { kind: 'columnId', id: nameIn(token) };
      case 'variable':
        return { kind: 'variable', name: nameIn(token) };
      default: {
        if (!this.#accept('.')) return { kind: 'column', name: nameIn(token) };
        const column = this.#peek();
        if (column?.kind !== 'name') throw this.#unexpected('the name of a column');
        this.#position++;
        return { kind: 'column', componentName: nameIn(token), name: nameIn(column) };
      }
    }
  }

  #parenthesised(opening: Token): Syntax {
    this.#position++;
    if (this.#startsCast()) {
      const target = this.#type();
      const operand = this.#operand();
      return this.#node(opening, { kind: 'cast', target, operand }, [operand, ...target.settings]);
    }
    const inner = this.#expression();
    this.#expect(')');
    return inner;
  }

  /** `(DT_INT)1` is a cast to a type that does not exist, while `(DT_INT) + 1` may well mean a column. */
  #startsCast(): boolean {
    const [name, next, last] = this.#tokens.slice(this.#position, this.#position + 3);
    if (!name || !/^DT_/i.test(name.text)) return false;
    const takesValue = next?.text === ')' && last && last.kind !== 'operator' && !/^[),]/.test(last.text);
    return Boolean(typeKindNamed(name.text) || next?.text === ',' || takesValue);
  }

  /** A type, its settings and the closing parenthesis. */
  #type(): TypeSyntax {
    const name = this.#peek();
    if (name?.kind !== 'name') throw this.#unexpected('a type, such as DT_I4');
    const kind = typeKindNamed(name.text);
    if (!kind) throw parseFault(name, `There is no type ${name.text}.`);
    this.#position++;
    const settings: Syntax[] = [];
    while (this.#accept(',')) settings.push(this.#expression());
    const span = this.#spanFrom(name);
    this.#expect(')');
    const needed = settingsOf(kind).map(([setting]) => setting);
    if (settings.length !== needed.length)
      throw parseFault(span, `Write this type as (${[kind, ...needed].join(', ')}).`);
    return { kind, settings, span };
  }

  #call(token: Token): Syntax {
    const name = nameIn(token);
    if (name.toUpperCase() === 'NULL') {
      const target = this.#type();
      return this.#node(token, { kind: 'null', target }, target.settings);
    }
    const args: Syntax[] = [];
    if (!this.#accept(')')) {
      do args.push(this.#expression());
      while (this.#accept(','));
      this.#expect(')');
    }
    return this.#node(token, { kind: 'call', name, nameSpan: { from: token.from, to: token.to }, args }, args);
  }

  #node(start: Span, shape: SyntaxShape, children: readonly Syntax[] = []): Syntax {
    const syntax = { ...shape, span: this.#spanFrom(start) };
    const height = children.reduce((most, child) => Math.max(most, 1 + (this.#heights.get(child) ?? 0)), 0);
    this.#limitChain(height, syntax.span);
    this.#heights.set(syntax, height);
    return syntax;
  }

  #limitChain(length: number, span: Span): void {
    if (length <= longestChain) return;
    throw parseFault(span, `More than ${longestChain} operations are chained here. Split the expression into several.`);
  }

  #nested(parse: () => Syntax): Syntax {
    if (++this.#nesting > deepestNesting) {
      const message = `The expression is nested more than ${deepestNesting} deep. Split it into several.`;
      throw parseFault(this.#previous(), message);
    }
    const syntax = parse();
    this.#nesting--;
    return syntax;
  }

  #peek(): Token | undefined {
    return this.#tokens[this.#position];
  }

  #upcoming(): Span {
    return this.#peek() ?? this.#previous();
  }

  #previous(): Span {
    return this.#tokens[this.#position - 1] ?? { from: 0, to: 0 };
  }

  #spanFrom({ from }: Span): Span {
    return { from, to: this.#previous().to };
  }

  #accept(text: string): boolean {
    const found = this.#peek()?.text === text;
    if (found) this.#position++;
    return found;
  }

  #expect(text: string): void {
    if (!this.#accept(text)) throw this.#unexpected(`"${text}"`);
  }

  #unexpected(expected: string): ExpressionError {
    const token = this.#peek();
    if (!token) return parseFault(this.#previous(), `The expression ends too soon: ${expected} should follow.`);
    if (token.kind === 'invalid') {
      const known = invalidStarts.find(([start]) => start.test(token.text));
      return parseFault(token, known?.[1] ?? `${token.text} has no meaning in an expression.`);
    }
    const followsName = token.kind === 'name' && this.#tokens[this.#position - 1]?.kind === 'name';
    const advice =
      otherSpellings.get(token.text.toUpperCase()) ??
      (followsName ? 'A name with spaces needs brackets: [First Name].' : '');
    const found = token.kind === 'columnId' ? 'a column' : token.text;
    return parseFault(token, `Expected ${expected}, but found ${found}. ${advice}`.trim());
  }
}

/** Throws an `ExpressionError` at the first fault. */
export const parse = (text: string): Syntax => new Parser(text).whole();
