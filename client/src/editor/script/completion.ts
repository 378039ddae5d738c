import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
} from '@codemirror/autocomplete';
import { ask } from './ask.ts';
import { explanationElement } from './explanation.ts';
import type { ArrivingColumn, InputColumns } from './input-columns.ts';
import type { Question, Suggestion } from './service.ts';

const word = /[\p{ID_Continue}$]*/u;
const wholeWord = new RegExp(`^${word.source}$`, 'u');
const identifier = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;

/** The word before the cursor. `matchBefore` would drop the flag that Unicode classes need. */
function wordStart({ state, pos }: CompletionContext): number {
  const before = state.sliceDoc(Math.max(state.doc.lineAt(pos).from, pos - 200), pos);
  return pos - (new RegExp(`${word.source}$`, 'u').exec(before)?.[0].length ?? 0);
}

function fromTypeScript(
  { name, isKeyword, rank, insert = name, replaces }: Suggestion,
  question: Question,
): Completion {
  const typedAfter = (replaces?.to ?? 0) - (question.position ?? 0);
  return {
    label: name,
    boost: -Math.min(rank, 99),
    apply(view, _, from, to) {
      view.dispatch(insertCompletionText(view.state, insert, replaces?.from ?? from, to + Math.max(typedAfter, 0)));
    },
    async info() {
      const explanation = isKeyword ? undefined : await ask('explanation', { ...question, name });
      return explanation ? explanationElement(explanation) : null;
    },
  };
}

/** Choosing a column that arrives, but is not selected yet, selects it. */
const fromUnselected = ({ name, typeName, use }: ArrivingColumn): Completion => ({
  label: name,
  detail: `${typeName} · selects it`,
  boost: -20,
  apply(view, _, from, to) {
    const [text, start] = identifier.test(name) ? [name, from] : [`[${JSON.stringify(name)}]`, from - '.'.length];
    view.dispatch(insertCompletionText(view.state, text, start, to));
    use('readOnly');
  },
});

export async function complete(
  context: CompletionContext,
  declarations: string,
  { columns }: InputColumns,
): Promise<CompletionResult | null> {
  const { state, pos: position, explicit } = context;
  const from = wordStart(context);
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  if (from === position && !explicit && !/(\.|\[['"])$/.test(before)) return null;
  const question = { declarations, source: state.doc.toString(), position };
  const suggestions = await ask('suggestions', question);
  const offered = new Set(suggestions.map(({ name }) => name));
  const unselected = /\brow\.$/.test(before)
    ? columns.filter((each) => !each.isSelected && !offered.has(each.name))
    : [];
  const options = [...suggestions.map((each) => fromTypeScript(each, question)), ...unselected.map(fromUnselected)];
  return { from, options, validFor: wholeWord };
}
