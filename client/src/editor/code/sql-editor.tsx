import { MSSQL, PostgreSQL, type SQLDialect, SQLite, sql } from '@codemirror/lang-sql';
import { EditorView } from '@codemirror/view';
import { type ComponentProps, type ReactElement, useMemo } from 'react';
import { CodeEditor } from './code-editor.tsx';

const dialects: Record<string, SQLDialect> = { sqlserver: MSSQL, postgres: PostgreSQL, sqlite: SQLite };

interface Props extends Omit<ComponentProps<typeof CodeEditor>, 'extensions'> {
  readonly connectionKind: string | undefined;
}

export function SqlEditor({ connectionKind = '', ...editor }: Props): ReactElement {
  const extensions = useMemo(
    () => [sql({ dialect: dialects[connectionKind], upperCaseKeywords: true }), EditorView.lineWrapping],
    [connectionKind],
  );
  return <CodeEditor {...editor} extensions={extensions} />;
}
