import { analyze, type Environment } from '@millrace/shared/analysis';
import type { PackageDocument } from '@millrace/shared/document';
import { Refusal, transact } from '@millrace/shared/editing';
import type { Answer } from '@millrace/shared/metadata';
import {
  type Drift,
  driftsIn,
  errorsOf,
  type Fate,
  listedChanges,
  repairDrift,
  withFate,
} from '@millrace/shared/repair';
import { listOf } from '@millrace/shared/wording';
import { CircleCheck, Unplug } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { VirtualList } from '../editor/controls/virtual-list.tsx';
import { edit, useDesigner, useDocument } from '../state/index.ts';
import { ComponentIcon, counted, Dialog, EmptyState, Notice } from '../ui/index.ts';
import { ChangeRow } from './change-row.tsx';
import styles from './repair.module.css';
import { scratchEnvironment } from './scratch-environment.ts';

interface Props {
  readonly answers?: ReadonlyMap<string, Answer>;
  onClose(): void;
}

/** It holds for every component that asks the same question, so that two readers of a table are corrected once. */
interface Decision {
  readonly questionKey: string | undefined;
  readonly name: string;
  readonly fate: Fate;
}

const decided = (drift: Drift, decisions: readonly Decision[]): Drift =>
  decisions
    .filter(({ questionKey }) => questionKey === drift.analysis.questionKey)
    .reduce((result, { name, fate }) => withFate(result, name, fate), drift);

/** The errors that the package would have after the repair. */
function errorsAfter(document: PackageDocument, environment: Environment, drifts: readonly Drift[]): string[] {
  try {
    return errorsOf(analyze(transact(document, environment, repairDrift(drifts)).document, environment));
  } catch (error) {
    if (error instanceof Refusal) return [error.message];
    throw error;
  }
}

function Outlook({ errors }: { readonly errors: readonly string[] }): ReactElement {
  if (errors.length === 0) return <Notice tone="info">With these changes, the package has no errors.</Notice>;
  return (
    <Notice tone="warning" title={`${counted(errors.length, 'error')} will be left to mend`}>
      <span className={styles.errors}>{errors.slice(0, 2).join('\n')}</span>
    </Notice>
  );
}

function NothingToReview({ isChecking }: { readonly isChecking: boolean }): ReactElement {
  const isOffline = useDesigner((state) => state.isOffline);
  if (isOffline) {
    return (
      <EmptyState icon={Unplug} title="You are working offline">
        Go online to compare the package with its tables and files.
      </EmptyState>
    );
  }
  return isChecking ? (
    <EmptyState title="Checking tables and files…" />
  ) : (
    <EmptyState icon={CircleCheck} title="No changes were found" />
  );
}

/** Every difference between the package and its tables and files, to correct and then take in as one undo step. */
export function DriftReview({ answers, onClose }: Props): ReactElement {
  const document = useDocument();
  const own = useDesigner((state) => state.environment);
  const isChecking = useDesigner(({ asking }) => asking.size > 0);
  const [decisions, setDecisions] = useState<readonly Decision[]>([]);
  const environment = useMemo(() => scratchEnvironment(own, answers), [own, answers]);
  const analysis = useMemo(() => analyze(document, environment), [document, environment]);
  const found = useMemo(() => driftsIn(document, analysis), [document, analysis]);
  const drifts = useMemo(() => found.map((drift) => decided(drift, decisions)), [found, decisions]);
  const errors = useMemo(() => errorsAfter(document, environment, drifts), [document, environment, drifts]);
  const rows = drifts.flatMap((drift) =>
    listedChanges(drift).map((change, index) => ({ drift, change, isFirst: index === 0 })),
  );
  const unread = [...analysis.components.values()].filter(({ answer }) => answer && 'error' in answer);

  return (
    <Dialog
      title="Review the changes"
      description="Correct any guess. Mappings and expressions follow a renamed column, and one Undo takes it all back."
      width={760}
      onClose={onClose}
      onSubmit={() => edit(repairDrift(drifts)) && onClose()}
      submit={{ label: `Apply ${counted(rows.length, 'change')}`, disabled: rows.length === 0, busy: isChecking }}
    >
      {rows.length === 0 && <NothingToReview isChecking={isChecking} />}
      {rows.length > 0 && (
        <VirtualList label="Changes" items={rows} rowHeight={60} className={styles.changes}>
          {({ drift, change, isFirst }) => {
            const { definition, component, questionKey } = drift.analysis;
            return (
              <>
                {isFirst && (
                  <h3 className={styles.subject}>
                    <ComponentIcon definition={definition} size={14} />
                    {drift.subject}{' '}
                    <small>
                      {drift.side === 'input' ? 'written' : 'read'} by {component.name}
                    </small>
                  </h3>
                )}
                <ChangeRow
                  drift={drift}
                  change={change}
                  onDecide={(name, fate) => setDecisions([...decisions, { questionKey, name, fate }])}
                  onLeave={onClose}
                />
              </>
            );
          }}
        </VirtualList>
      )}
      {unread.length > 0 && (
        <Notice tone="warning">
          {listOf(unread.map(({ component }) => component.name))} could not be checked. The Problems panel says why.
        </Notice>
      )}
      {rows.length > 0 && <Outlook errors={errors} />}
    </Dialog>
  );
}
