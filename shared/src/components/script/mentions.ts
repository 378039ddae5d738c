import { ancestorsOf, childrenOf, nodesOf, type SyntaxNode } from './syntax.ts';

/** A place where a script spells out the name of a column, an output or a variable. */
export interface Mention {
  readonly name: string;
  /** What it is a member of: `['row']`, `['outputs']`, `['outputs', 'Totals', 'addRow']`, `['variables', 'User']`. */
  readonly owner: readonly string[];
  readonly isSet: boolean;
  /** Every run that has a row gets there, unless it fails first. */
  readonly isCertain: boolean;
  readonly span: { readonly from: number; readonly to: number };
}

const isFunction = ({ name }: SyntaxNode): boolean =>
  /Function(Declaration|Expression)?$|^MethodDeclaration$/.test(name);

const isScope = (node: SyntaxNode): boolean =>
  isFunction(node) || ['Script', 'Block', 'ForStatement', 'CatchClause'].includes(node.name);

const contains = (outer: SyntaxNode, inner: SyntaxNode): boolean => outer.from <= inner.from && inner.to <= outer.to;

/** The nodes that always evaluate all of their children. */
const unconditional =
  /^(Block|ArgList|ParamList|Interpolation|TemplateString|Property|PatternProperty|ObjectPattern|VariableDeclaration|(Expression|Return|Throw)Statement|(Member|Call|New|Parenthesized|Array|Object|Unary|Postfix|Sequence)Expression)$/;

class MentionFinder {
  readonly mentions: Mention[] = [];
  readonly #source: string;
  readonly #definitions: { readonly node: SyntaxNode; readonly scope: SyntaxNode }[];
  readonly #returns: SyntaxNode[];

  constructor(
    source: string,
    private readonly lifecycle: readonly string[],
  ) {
    this.#source = source;
    const nodes = nodesOf(source, 'typescript');
    const named = (name: string): SyntaxNode[] => nodes.filter((node) => node.name === name);
    this.#returns = named('ReturnStatement');
    this.#definitions = named('VariableDefinition').map((node) => {
      const owner = node.parent?.name === 'FunctionDeclaration' ? node.parent : node;
      return { node, scope: ancestorsOf(owner).find(isScope) ?? node };
    });
    const reassigned = named('VariableName')
      .filter((node) => this.#isSet(node))
      .map((node) => this.#definitionOf(node));
    for (const node of named('VariableName')) {
      const [name, definition] = [this.#textOf(node), this.#definitionOf(node)];
      if (!definition && (name === 'outputs' || name === 'variables')) this.#follow(node, [name]);
      if (!definition) continue;
      if (this.#isDeclaredRow(definition) || (this.#isRow(definition) && !reassigned.includes(definition)))
        this.#follow(node, ['row']);
    }
    for (const pattern of named('ObjectPattern')) if (this.#isRow(pattern)) this.#noteKeys(pattern, ['row']);
  }

  #textOf(node: SyntaxNode | null | undefined): string {
    return node ? this.#source.slice(node.from, node.to) : '';
  }

  #definitionOf(use: SyntaxNode): SyntaxNode | undefined {
    const name = this.#textOf(use);
    const visible = this.#definitions.filter(({ node, scope }) => this.#textOf(node) === name && contains(scope, use));
    return visible.sort((a, b) => b.scope.from - a.scope.from)[0]?.node;
  }

  /** The name of a function at the script's top level. */
  #nameOf(fn: SyntaxNode): string {
    if (ancestorsOf(fn).filter(isScope).length > 1) return '';
    return this.#textOf((fn.name === 'FunctionDeclaration' ? fn : fn.parent)?.getChild('VariableDefinition'));
  }

  /** Whether a variable is declared as an InputRow that may be missing, as one that keeps an earlier row is. */
  #isDeclaredRow({ nextSibling }: SyntaxNode): boolean {
    return /^:\s*InputRow(\s*\|\s*(undefined|null))+$/.test(this.#textOf(nextSibling));
  }

  /** Whether it is the parameter of processInputRow, or one that is declared as an InputRow. */
  #isRow(parameter: SyntaxNode): boolean {
    const { parent: list, nextSibling: annotation } = parameter;
    if (list?.name !== 'ParamList' || !list.parent) return false;
    if (annotation?.name === 'TypeAnnotation' && /^:\s*InputRow$/.test(this.#textOf(annotation))) return true;
    const first = childrenOf(list).find(({ name }) => name !== '(');
    return this.#nameOf(list.parent) === 'processInputRow' && first?.from === parameter.from;
  }

  #isSet(node: SyntaxNode): boolean {
    const [first, second] = childrenOf(node.parent);
    if (node.parent?.name === 'AssignmentExpression') return first?.from === node.from;
    return [first, second].some((operator) => /^(\+\+|--)$/.test(this.#textOf(operator)));
  }

  #isCertain(node: SyntaxNode): boolean {
    const { parent } = node;
    if (!parent) return true;
    if (isFunction(parent)) return this.lifecycle.includes(this.#nameOf(parent));
    const mayHaveReturned = (exit: SyntaxNode): boolean =>
      exit.to <= node.from && ancestorsOf(exit).find(isFunction)?.from === ancestorsOf(node).find(isFunction)?.from;
    const operands = childrenOf(parent).filter(({ name }) => name !== 'if' && name !== 'switch');
    const isEager =
      /^(Binary|Assignment)Expression$/.test(parent.name) && !/^(&&|\|\||\?\?)/.test(this.#textOf(operands[1]));
    const isCondition =
      /^((Binary|Assignment|Conditional)Expression|(If|Switch)Statement)$/.test(parent.name) &&
      operands[0]?.from === node.from;
    const isReached = parent.type.isTop || unconditional.test(parent.name) || isEager || isCondition;
    return isReached && !this.#returns.some(mayHaveReturned) && this.#isCertain(parent);
  }

  /** Notes a key that is an identifier or a plain string, and gives its name. */
  #note(key: SyntaxNode | undefined, owner: readonly string[], isSet = false): string | undefined {
    const text = this.#textOf(key);
    const isPlainString = key?.name === 'String' && !text.includes('\\');
    if (!key || !(isPlainString || /^(PropertyName|(Property|Variable)Definition)$/.test(key.name))) return undefined;
    const name = isPlainString ? text.slice(1, -1) : text;
    this.mentions.push({ name, owner, isSet, isCertain: this.#isCertain(key), span: { from: key.from, to: key.to } });
    return name;
  }

  /** Of an object literal or a destructuring pattern. */
  #noteKeys(object: SyntaxNode, owner: readonly string[]): void {
    for (const property of childrenOf(object)) this.#note(childrenOf(property)[0], owner);
  }

  /** Notes what is taken from the value of `node`, which `path` leads to. */
  #follow(node: SyntaxNode, path: readonly string[]): void {
    const { parent, prevSibling } = node;
    const [first, ...rest] = childrenOf(parent);
    if (prevSibling?.name === 'Equals' && prevSibling.prevSibling?.name === 'ObjectPattern') {
      this.#noteKeys(prevSibling.prevSibling, path);
    }
    if (!parent || first?.from !== node.from) return;
    if (parent.name === 'PostfixExpression') this.#follow(parent, path);
    if (parent.name === 'MemberExpression') {
      const key = rest.find(({ name }) => !['.', '?.', '['].includes(name));
      const name = this.#note(key, path, this.#isSet(parent));
      if (name !== undefined) this.#follow(parent, [...path, name]);
    }
    const [, argument] = parent.name === 'CallExpression' ? childrenOf(parent.getChild('ArgList')) : [];
    if (argument?.name === 'ObjectExpression') this.#noteKeys(argument, path);
  }
}

/** In the order of the text. `lifecycle` are the functions that a run calls. A name that the script computes is not among them. */
export const mentionsIn = (source: string, lifecycle: readonly string[]): Mention[] =>
  new MentionFinder(source, lifecycle).mentions.sort((a, b) => a.span.from - b.span.from);
