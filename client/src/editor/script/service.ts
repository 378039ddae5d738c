import ts from 'typescript-6';

/** The language as QuickJS has it: no DOM, no Node and no Intl. */
const libraries = import.meta.glob<string>(
  [
    '../../../../node_modules/typescript-6/lib/lib.{es5,es201*,es202[0-4]*,decorators*}.d.ts',
    '!../../../../node_modules/typescript-6/lib/*.{full,intl}.d.ts',
  ],
  { query: '?raw', import: 'default', eager: true, exhaustive: true },
);

/** A script, the declarations that it is checked against, and a place in it. */
export interface Question {
  readonly declarations: string;
  readonly source: string;
  readonly position?: number;
  /** The completion that is asked about. */
  readonly name?: string;
}

interface Span {
  readonly from: number;
  readonly to: number;
}

export interface Problem extends Span {
  readonly code: number;
  readonly message: string;
}

export interface Suggestion {
  readonly name: string;
  readonly isKeyword: boolean;
  /** TypeScript's rank: the lower, the likelier. */
  readonly rank: number;
  readonly insert?: string;
  /** What it replaces, if not the word at the cursor. */
  readonly replaces?: Span;
}

export interface Explanation {
  readonly signature: string;
  readonly help: string;
}

const [scriptFile, declarationsFile] = ['/script.ts', '/millrace.d.ts'];
const files = new Map(Object.entries(libraries).map(([path, text]) => [path.slice(path.lastIndexOf('/')), text]));
const versions = new Map<string, number>();

const options: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ES2024,
  module: ts.ModuleKind.ESNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  isolatedModules: true,
  types: [],
};

const service = ts.createLanguageService({
  getCompilationSettings: () => options,
  getScriptFileNames: () => [scriptFile, declarationsFile],
  getScriptVersion: (path) => String(versions.get(path)),
  getScriptSnapshot: (path) => (files.has(path) ? ts.ScriptSnapshot.fromString(files.get(path) ?? '') : undefined),
  getCurrentDirectory: () => '/',
  getDefaultLibFileName: () => '/lib.es2024.d.ts',
  fileExists: (path) => files.has(path),
  readFile: (path) => files.get(path),
});

function serviceFor({ declarations, source }: Question): ts.LanguageService {
  for (const [path, text] of Object.entries({ [scriptFile]: source, [declarationsFile]: declarations })) {
    if (files.get(path) !== text) versions.set(path, (versions.get(path) ?? 0) + 1);
    files.set(path, text);
  }
  return service;
}

const spanOf = ({ start, length }: ts.TextSpan): Span => ({ from: start, to: start + length });

const explanationOf = ({ displayParts, documentation }: ts.QuickInfo | ts.CompletionEntryDetails): Explanation => ({
  signature: ts.displayPartsToString(displayParts).replace(/^\([a-z ]+\) /, ''),
  help: ts.displayPartsToString(documentation),
});

const preferences: ts.UserPreferences = { includeCompletionsWithInsertText: true, quotePreference: 'single' };

/** What the editor can ask of TypeScript. */
export const answers = {
  problems(question: Question): Problem[] {
    const checker = serviceFor(question);
    const syntax = checker.getSyntacticDiagnostics(scriptFile);
    const found: ts.Diagnostic[] = syntax.length > 0 ? syntax : checker.getSemanticDiagnostics(scriptFile);
    return found.map(({ start = 0, length = 0, code, messageText }) => ({
      ...spanOf({ start, length }),
      code,
      message: ts.flattenDiagnosticMessageText(messageText, '\n'),
    }));
  },

  suggestions(question: Question): Suggestion[] {
    const completions = serviceFor(question).getCompletionsAtPosition(scriptFile, question.position ?? 0, preferences);
    return (completions?.entries ?? []).map(({ name, kind, sortText, insertText, replacementSpan }) => ({
      name,
      isKeyword: kind === ts.ScriptElementKind.keyword,
      rank: Number.parseInt(sortText.replace(/^z/, '9'), 10),
      insert: insertText,
      replaces: replacementSpan && spanOf(replacementSpan),
    }));
  },

  /** Of the named completion, or else of what stands at the position. */
  explanation(question: Question): Explanation | undefined {
    const { position = 0, name } = question;
    const checker = serviceFor(question);
    const found =
      name === undefined
        ? checker.getQuickInfoAtPosition(scriptFile, position)
        : checker.getCompletionEntryDetails(scriptFile, position, name, undefined, undefined, preferences, undefined);
    return found && explanationOf(found);
  },
};

export type Answers = typeof answers;
