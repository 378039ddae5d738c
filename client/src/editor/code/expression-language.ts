import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { EditorState, type Extension, type Range } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';
import {
  checkExpression,
  columnReference,
  type ExpressionScope,
  expressionFunctions,
  tokenize,
  variableReference,
} from '@millrace/shared/expressions';
import { dt, formatType, settingsOf, typeKinds } from '@millrace/shared/types';
import styles from './code.module.css';

type Token = ReturnType<typeof tokenize>[number];

const tokenClasses: Partial<Record<Token['kind'], string>> = {
  number: styles.number,
  boolean: styles.number,
  string: styles.string,
  variable: styles.variable,
};

function classOf(token: Token, next: Token | undefined): string | undefined {
  const isKeyword = token.kind === 'name' && (next?.text === '(' || /^DT_/i.test(token.text));
  return isKeyword ? styles.keyword : tokenClasses[token.kind];
}

function decorate(text: string, scope: ExpressionScope): DecorationSet {
  const marks: Range<Decoration>[] = [];
  function mark({ from, to }: { from: number; to: number }, name: string | undefined): void {
    // What is missing at the end has no width, so the character before it stands in.
    const start = Math.max(0, Math.min(from, text.length - 1));
    const end = Math.min(Math.max(to, start + 1), text.length);
    if (name && start < end) marks.push(Decoration.mark({ class: name }).range(start, end));
  }
  const tokens = tokenize(text);
  for (const [index, token] of tokens.entries()) mark(token, classOf(token, tokens[index + 1]));
  const checked = checkExpression(text, scope);
  if ('fault' in checked) mark(checked.fault.span, styles.faulty);
  else for (const { span } of checked.warnings) mark(span, styles.doubtful);
  return Decoration.set(marks, true);
}

/** Replaces the typed word, and the closing bracket that was put in for it, leaving the cursor `back` from the end. */
const inserting =
  (text: string, back = 0): Completion['apply'] =>
  (view, _completion, from, to) => {
    const isBracketed = view.state.sliceDoc(from, to).includes('[') && view.state.sliceDoc(to, to + 1) === ']';
    view.dispatch({
      changes: { from, to: isBracketed ? to + 1 : to, insert: text },
      selection: { anchor: from + text.length - back },
      userEvent: 'input.complete',
    });
  };

const builtIns: Completion[] = [
  ...expressionFunctions.map(({ name, signature, help }) => ({
    label: name,
    detail: signature.replace(name, ''),
    info: help,
    apply: inserting(`${name}()`, signature.endsWith('()') ? 0 : 1),
  })),
  ...typeKinds.map((kind) => {
    const settings = settingsOf(kind).map(([setting]) => dt(kind)[setting]);
    return { label: kind, detail: 'type', boost: -1, apply: [kind, ...settings].join(', ') };
  }),
  ...['TRUE', 'FALSE'].map((label) => ({ label })),
];

function complete(context: CompletionContext, { columns, variables }: ExpressionScope): CompletionResult | null {
  const before = context.state.sliceDoc(0, context.pos).replace(/"(?:[^"\\]|\\.)*"/g, '');
  const word = context.matchBefore(/@?\[[^[\]]*|@[\p{L}\p{N}_:$]*|[\p{L}\p{N}_]+/u);
  if (before.includes('"') || (word ? /^\d/.test(word.text) : !context.explicit)) return null;
  const isBracketed = word?.text.startsWith('[');
  const columnOptions = columns.map((column) => ({
    label: isBracketed ? `[${column.name}]` : column.name,
    detail: formatType(column.type),
    boost: 2,
    apply: inserting(columnReference(column, columns)),
  }));
  const variableOptions = variables.map(({ name, type }) => ({
    label: variableReference(name),
    detail: formatType(type),
    boost: name.startsWith('System::') ? -2 : 1,
    apply: inserting(variableReference(name)),
  }));
  return { from: word?.from ?? context.pos, options: [...columnOptions, ...variableOptions, ...builtIns] };
}

/** Highlighting, underlined faults and completion for the SSIS expression language. */
export function expressionLanguage(scope: ExpressionScope): Extension {
  const data = {
    autocomplete: (context: CompletionContext) => complete(context, scope),
    closeBrackets: { brackets: ['(', '[', '"'] },
  };
  return [
    EditorState.languageData.of(() => [data]),
    EditorView.decorations.compute(['doc'], ({ doc }) => decorate(doc.toString(), scope)),
    EditorView.lineWrapping,
  ];
}
