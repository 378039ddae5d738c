import { connectionRoutes, type GeneratedTable, generatorRoutes } from '@millrace/shared/api';
import type { Connection } from '@millrace/shared/document';
import type { TableName } from '@millrace/shared/metadata';
import { type ReactElement, useState } from 'react';
import { call, loadWorkspace, openPackage, saveNow, useAction, useDesigner } from '../state/index.ts';
import { Button, Checkbox, counted, Dialog, Notice, toast } from '../ui/index.ts';
import { type Choice, entryOf, isComplete, keyOf } from './choices.ts';
import { ConnectionsStep, type Places } from './connections-step.tsx';
import { ReviewStep } from './review-step.tsx';
import { type Choices, TablesStep } from './tables-step.tsx';
import styles from './wizard.module.css';

const steps = ['Connections', 'Tables', 'Review'] as const;
type Step = (typeof steps)[number];

const tablesOf = async (connection: Connection): Promise<TableName[]> =>
  (await call(connectionRoutes.tables, { connection })).tables;

const countFaulty = (tables: readonly GeneratedTable[]): number =>
  tables.filter(({ faults }) => faults.length > 0).length;

export function Wizard({ onClose }: { onClose(): void }): ReactElement {
  const connections = useDesigner(({ environment }) => environment.workspace.connections);
  const [step, setStep] = useState<Step>('Connections');
  const [places, setPlaces] = useState<Places>({ folder: 'generated' });
  const [listed, setListed] = useState<{ sources: TableName[]; destinations: TableName[] }>({
    sources: [],
    destinations: [],
  });
  const [choices, setChoices] = useState<Choices>(new Map());
  const [createTables, setCreateTables] = useState(false);
  const [reviewed, setReviewed] = useState<readonly GeneratedTable[]>([]);
  const action = useAction();

  const { source = '', destination = '' } = places;
  const [from, to, chosen] = [connections[source], connections[destination], [...choices.values()]];
  const folder = places.folder
    .trim()
    .replaceAll('\\', '/')
    .replace(/^\.?\/+|\/+$|^\.$/g, '');
  const request = { source, destination, folder, createTables, tables: chosen.map(entryOf) };

  async function listTables(): Promise<void> {
    if (!from || !to) return;
    // The destination's tables only suggest names. It may be a file yet to be made, and the review says what is wrong.
    const [sources, destinations] = await Promise.all([tablesOf(from), tablesOf(to).catch(() => [])]);
    setListed({ sources, destinations });
    setStep('Tables');
  }

  async function review(create = createTables): Promise<void> {
    setReviewed((await call(generatorRoutes.review, { ...request, createTables: create })).tables);
    setCreateTables(create);
    setStep('Review');
  }

  /** The other tables are as they were, so only this one is looked at again. */
  function remap(choice: Choice): void {
    const index = [...choices.keys()].indexOf(keyOf(choice.source));
    setChoices(new Map(choices).set(keyOf(choice.source), choice));
    action.run(step, async () => {
      const { tables } = await call(generatorRoutes.review, { ...request, tables: [entryOf(choice)] });
      setReviewed((current) => current.toSpliced(index, 1, ...tables));
    });
  }

  async function generate(): Promise<void> {
    await saveNow();
    const { tables } = await call(generatorRoutes.generate, request);
    setReviewed(tables);
    if (countFaulty(tables) > 0) return;
    await Promise.all([loadWorkspace(), openPackage([folder, tables[0]?.file].filter(Boolean).join('/'))]);
    toast(`Generated ${counted(tables.length, 'package')}${folder && ` in ${folder}`}.`);
    onClose();
  }

  const [incomplete, faulty] = [chosen.filter((choice) => !isComplete(choice)).length, countFaulty(reviewed)];
  const { label, isReady, status, advance } = {
    Connections: { label: 'Next', isReady: Boolean(from && to), status: '', advance: listTables },
    Tables: {
      label: 'Review',
      isReady: chosen.length > 0 && incomplete === 0,
      status:
        incomplete > 0
          ? `Give ${counted(incomplete, 'table')} a destination or a watermark`
          : `${counted(chosen.length, 'table')} ticked`,
      advance: review,
    },
    Review: {
      label: `Generate ${counted(reviewed.length, 'package')}`,
      isReady: faulty === 0,
      status: faulty > 0 ? `Mend or untick ${counted(faulty, 'table')} first` : '',
      advance: generate,
    },
  }[step];
  const previous = steps[steps.indexOf(step) - 1];

  return (
    <Dialog
      title="Generate packages"
      description="One package for each table, with its columns mapped by name and its types checked."
      width={900}
      onClose={onClose}
      onSubmit={() => isReady && action.run(step, advance)}
      footer={
        <>
          <span className={styles.status} role="status">
            {status}
          </span>
          {previous && (
            <Button disabled={Boolean(action.busy)} onClick={() => action.run('Back', async () => setStep(previous))}>
              Back
            </Button>
          )}
          <Button type="submit" variant="primary" disabled={!isReady} busy={Boolean(action.busy)}>
            {label}
          </Button>
        </>
      }
    >
      <ol className={styles.steps} aria-label="Steps">
        {steps.map((name) => (
          <li key={name} aria-current={name === step ? 'step' : undefined}>
            {name}
          </li>
        ))}
      </ol>
      <div className={styles.step}>
        {step === 'Connections' && (
          <ConnectionsStep
            places={places}
            onChange={(changed) => {
              if (changed.source !== places.source) setChoices(new Map());
              setPlaces(changed);
            }}
          />
        )}
        {step === 'Tables' && from && (
          <TablesStep connection={from} {...listed} choices={choices} onChange={setChoices} />
        )}
        {step === 'Review' && <ReviewStep tables={reviewed} choices={chosen} onChange={remap} />}
        {step !== 'Connections' && (
          <Checkbox
            label="Create the destination tables that are missing"
            checked={createTables}
            disabled={Boolean(action.busy)}
            onChange={(create) =>
              step === 'Review' ? action.run(step, () => review(create)) : setCreateTables(create)
            }
          />
        )}
        {action.error && <Notice tone="error">{action.error}</Notice>}
      </div>
    </Dialog>
  );
}
