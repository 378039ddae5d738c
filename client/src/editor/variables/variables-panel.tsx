import { formatType } from '@millrace/shared/types';
import { Plus, SlidersHorizontal, Variable } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useDesigner } from '../../state/index.ts';
import { Button } from '../../ui/index.ts';
import styles from '../controls/declaration-list.module.css';
import { DeclarationList } from '../controls/declaration-list.tsx';
import { homes, type VariableEntry } from './homes.ts';
import { VariableDialog } from './variable-dialog.tsx';

export function VariablesPanel(): ReactElement {
  const document = useDesigner(({ history }) => history.present);
  const workspace = useDesigner(({ environment }) => environment.workspace);
  const [dialog, setDialog] = useState<{ existing?: VariableEntry }>();
  const entries = homes
    .flatMap((home) => Object.entries(home.read(document, workspace)).map(([id, variable]) => ({ id, variable, home })))
    .sort((a, b) => a.variable.name.localeCompare(b.variable.name));
  return (
    <div className={styles.strip}>
      <Button icon={Plus} onClick={() => setDialog({})}>
        New variable…
      </Button>
      {homes.map((home) => (
        <DeclarationList
          key={home.namespace}
          title={`${home.title}s`}
          isShared={home.isShared}
          items={entries
            .filter((entry) => entry.home === home)
            .map((entry) => ({
              id: entry.id,
              icon: home.namespace === 'User' ? Variable : SlidersHorizontal,
              name: entry.variable.name,
              detail: `${formatType(entry.variable.type)} = ${entry.variable.value ?? 'NULL'}`,
              open: () => setDialog({ existing: entry }),
              remove: () => home.remove(entry.id),
            }))}
        />
      ))}
      {entries.length === 0 && (
        <p>
          Expressions, scripts and queries can read variables. A parameter is one that is given when the package is run.
        </p>
      )}
      {dialog && <VariableDialog existing={dialog.existing} entries={entries} onClose={() => setDialog(undefined)} />}
    </div>
  );
}
