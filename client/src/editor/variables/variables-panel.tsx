import { type Formula, resultOf } from '@millrace/shared/analysis';
import { eventVariablesAt, type Id } from '@millrace/shared/document';
import { formatType } from '@millrace/shared/types';
import { KeyRound, type LucideIcon, Plus, SlidersHorizontal, SquareFunction, Table2, Variable } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { optionsForTasks, titleOfHandler } from '../../control/wording.ts';
import { useDesigner, useDocument } from '../../state/index.ts';
import { Button } from '../../ui/index.ts';
import list from '../controls/declaration-list.module.css';
import { DeclarationList } from '../controls/declaration-list.tsx';
import { entriesOf, homes, type VariableEntry, variableHome } from './homes.ts';
import { VariableDialog } from './variable-dialog.tsx';
import styles from './variables.module.css';

const shown = (value: string | null): string => (value === '' ? '""' : (value ?? 'NULL'));

function summaryOf(
  { id, variable, home }: VariableEntry,
  formulas: readonly Formula[],
): { icon: LucideIcon; detail: string } {
  const { isObject, expression, sensitive, value } = variable;
  const type = formatType(variable.type);
  if (isObject) return { icon: Table2, detail: 'Result set' };
  if (expression !== undefined) {
    const result = resultOf(formulas.find(({ owner }) => 'variable' in owner && owner.variable === id));
    return { icon: SquareFunction, detail: `${type} = ${result ? shown(result.value) : expression}` };
  }
  if (sensitive) return { icon: KeyRound, detail: `${type}, given to each run` };
  return { icon: home === variableHome ? Variable : SlidersHorizontal, detail: `${type} = ${shown(value)}` };
}

/** What the event tells the handler that is shown. */
function EventVariables({ handler }: { readonly handler: Id }): ReactNode {
  const document = useDocument();
  const title = `Given to ${titleOfHandler(document, handler)}`;
  return (
    <section className={list.group} aria-label={title}>
      <h3>{title}</h3>
      <p className={styles.given}>
        {Object.entries(eventVariablesAt(document, handler))
          .sort(([a], [b]) => a.localeCompare(b))
          .map(([name, type]) => (
            <code key={name} title={formatType(type)}>
              System::{name}
            </code>
          ))}
      </p>
    </section>
  );
}

export function VariablesPanel(): ReactElement {
  const document = useDocument();
  const workspace = useDesigner(({ environment }) => environment.workspace);
  const formulas = useDesigner(({ analysis }) => analysis.formulas);
  const asked = useDesigner(({ focus }) => focus?.variable);
  const handler = useDesigner(({ handlerId }) => handlerId);
  const [dialog, setDialog] = useState<{ existing?: VariableEntry }>();
  const entries = entriesOf(document, workspace);
  const scopes = optionsForTasks(document, [...new Set(entries.flatMap(({ variable }) => variable.scope ?? []))]);
  const groups = [
    ...homes.map((home) => ({ title: `${home.title}s`, home, scope: undefined })),
    ...scopes.map(({ value, label }) => ({ title: `Variables of ${label}`, home: variableHome, scope: value })),
  ];
  const revealed = entries.find(({ id, home }) => id === asked && home === variableHome);

  function close(): void {
    setDialog(undefined);
    if (revealed) useDesigner.setState({ focus: undefined });
  }

  return (
    <div className={styles.panel}>
      <Button icon={Plus} onClick={() => setDialog({})}>
        New variable…
      </Button>
      {entries.length === 0 && !handler ? (
        <p>
          Expressions, scripts and queries can read variables. A parameter is one that is given when the package is run.
        </p>
      ) : (
        <div className={styles.groups}>
          {handler && <EventVariables handler={handler} />}
          {groups.map(({ title, home, scope }) => (
            <DeclarationList
              key={scope ?? home.namespace}
              title={title}
              isShared={home.isShared}
              items={entries
                .filter((entry) => entry.home === home && entry.variable.scope === scope)
                .map((entry) => ({
                  ...summaryOf(entry, formulas),
                  id: entry.id,
                  name: [entry.variable.namespace, entry.variable.name].filter(Boolean).join('::'),
                  open: () => setDialog({ existing: entry }),
                  remove: () => home.remove(entry.id),
                }))}
            />
          ))}
        </div>
      )}
      {(dialog ?? revealed) && <VariableDialog existing={revealed ?? dialog?.existing} onClose={close} />}
    </div>
  );
}
