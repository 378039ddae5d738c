import { fileRoutes } from '@millrace/shared/api';
import type { DescribedColumn, Question } from '@millrace/shared/metadata';
import { listOf } from '@millrace/shared/wording';
import type { ReactElement, ReactNode } from 'react';
import { call, useDesigner, useRequest } from '../../state/index.ts';
import { DataGrid } from '../../ui/data-grid.tsx';
import { Notice, Spinner } from '../../ui/index.ts';
import styles from './connection.module.css';

interface Props {
  readonly question: Question;
  readonly questionKey: string | undefined;
}

/** Why a column is text, or what else its values gave away. */
function ColumnNotes({ columns }: { readonly columns: readonly DescribedColumn[] }): ReactNode {
  const noted = columns.filter(({ note }) => note);
  if (noted.length === 0) return null;
  return (
    <Notice tone="info">
      <details className={styles.notes}>
        <summary>Check {listOf(noted.map(({ name }) => name))}</summary>
        {noted.map(({ name, note }) => (
          <p key={name}>
            <strong>{name}</strong> {note}
          </p>
        ))}
        <p>Types are set under Inputs and Outputs.</p>
      </details>
    </Notice>
  );
}

/** The file's first rows, as the settings now read them. */
export function FilePreview({ question, questionKey }: Props): ReactElement {
  const file = useDesigner((state) => state.file);
  const isOffline = useDesigner((state) => state.isOffline);
  const { value, error, isPending } = useRequest(isOffline ? undefined : questionKey, (signal) =>
    call(fileRoutes.preview, { file, question }, signal),
  );
  const [problem, ...others] = value?.problems ?? [];
  const excuse = isOffline ? 'You are working offline.' : (error ?? 'Reading the file…');
  return (
    <div className={styles.preview}>
      <h3>Preview {isPending && <Spinner size={12} />}</h3>
      {problem && (
        <Notice tone="warning">
          {problem.message}
          {others.length > 0 && ` It is the first of ${others.length + 1} rows here with a problem.`}
        </Notice>
      )}
      {value && <ColumnNotes columns={value.description.columns} />}
      <div className={styles.rows}>
        {value ? (
          <DataGrid label="File preview" columns={value.description.columns} rows={value.rows} />
        ) : (
          <p>{excuse}</p>
        )}
      </div>
    </div>
  );
}
