import { fileRoutes } from '@millrace/shared/api';
import type { Question } from '@millrace/shared/metadata';
import type { ReactElement } from 'react';
import { call, useDesigner } from '../../state/index.ts';
import { DataGrid, Notice, Spinner } from '../../ui/index.ts';
import { useRequest } from '../controls/use-request.ts';
import styles from './connection.module.css';

interface Props {
  readonly question: Question;
  readonly questionKey: string | undefined;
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
          {others.length > 0 && ` ${others.length} more like it.`}
        </Notice>
      )}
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
