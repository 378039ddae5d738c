import { connectionKindOf, countMarkers } from '../../connections/index.ts';
import {
  type Component,
  type ExternalColumn,
  type ExternalMetadata,
  type Id,
  portsOf,
  type Side,
} from '../../document/index.ts';
import {
  type Answer,
  type ColumnChange,
  type Description,
  describeChange,
  driftOf,
  formatTableName,
  isRequired,
  type Question,
  questionKey,
} from '../../metadata/index.ts';
import { guessRenames } from '../../repair/renames.ts';
import { fit, isUnboundedText } from '../../types/index.ts';
import { listOf } from '../../wording/index.ts';
import type { ComponentView } from '../component-view.ts';
import type { Fix, Place, Report } from '../diagnostic.ts';

interface Snapshot extends ExternalMetadata {
  readonly side: Side;
  readonly port: string;
}

/** The snapshot that a component's question is about: the first that it has. */
export function snapshotOf(component: Component): Snapshot | undefined {
  for (const side of ['input', 'output'] as const) {
    const port = portsOf(component, side).find(({ externalMetadata }) => externalMetadata);
    if (port?.externalMetadata) return { ...port.externalMetadata, side, port: port.name };
  }
  return undefined;
}

export function subjectName({ subject, connection }: Question): string {
  if (subject.kind === 'table') return formatTableName(subject.table);
  return subject.kind === 'file' ? connection.name : `The ${subject.kind}`;
}

/** Whether a run on the old snapshot would go wrong. */
function isHarmful(
  change: ColumnChange<ExternalColumn>,
  { side, mappings, isUsed }: Snapshot,
  used: readonly Id[],
): boolean {
  if (change.kind === 'added') return side === 'input' && isUsed && isRequired(change.actual);
  if (!mappings[change.stored.id] && !used.includes(change.stored.id)) return false;
  if (change.kind !== 'retyped') return change.kind === 'removed';
  const [from, to] = side === 'output' ? [change.actual, change.stored] : [change.stored, change.actual];
  return fit(from.type, to.type).level !== 'safe';
}

/**
 * A snapshot from SSIS, which has no native types, knows no defaults or constraints, and has DT_NTEXT for
 * `nvarchar(max)`. Neither means that the table has changed.
 */
function isOnlyUnrecorded(change: ColumnChange<ExternalColumn>): boolean {
  if (change.kind !== 'redefined' && change.kind !== 'retyped') return false;
  const { stored, actual } = change;
  if (stored.nativeType || !actual.nativeType) return false;
  return change.kind === 'redefined' || (stored.type.kind === 'DT_NTEXT' && isUnboundedText(actual.type));
}

function placeOfSubject({ subject }: Question): Place {
  if (subject.kind === 'file') return { connection: true };
  return { property: subject.kind === 'table' ? 'table' : 'sql' };
}

/** A statement's columns are its markers, and it need not have any. */
const hasColumns = ({ subject, connection }: Question): boolean =>
  subject.kind !== 'statement' || countMarkers(subject.sql, connectionKindOf(connection.kind) ?? {}) > 0;

const refreshFix = ({ id }: ComponentView, description: Description): Fix => ({
  title: 'Refresh metadata',
  apply: (edit) => edit.component(id).reinitializeMetadata(description),
});

/** Connected validation: the snapshot against the real thing, once the server has answered. */
export function checkSnapshot(
  view: ComponentView,
  question: Question,
  answer: Answer | undefined,
  report: Report,
): void {
  const snapshot = snapshotOf(view.component);
  const status = 'VS_NEEDSNEWMETADATA';
  const isEmpty = snapshot?.columns.length === 0 && hasColumns(question);
  const checked = view.component.validateExternalMetadata === false && !isEmpty ? undefined : answer;
  if (checked && 'error' in checked) {
    const { error, blame } = checked;
    if (blame === 'subject') {
      const mayBeTemporary = view.connection?.retainSameConnection && !view.surroundings.timing.isDeferred;
      const advice =
        ' If it needs a temporary table that an earlier task makes, set Delay validation on the data flow.';
      report.error('describe-failed', mayBeTemporary ? error + advice : error, {
        at: placeOfSubject(question),
        cause: questionKey(question),
      });
    } else {
      const cause = `connection ${view.component.connection}`;
      report.error('connection-failed', error, { at: { connection: true }, cause });
    }
    return;
  }
  const fixes = checked ? [refreshFix(view, checked.description)] : [];
  if (isEmpty) {
    const message = `The columns of ${subjectName(question).replace(/^The /, 'the ')} have not been read yet. Refresh the metadata.`;
    report.error('metadata-missing', message, { status, fixes });
    return;
  }
  if (!snapshot || !checked) return;
  const { columns, misreading } = checked.description;
  const changes = driftOf(snapshot.columns, columns).filter((change) => !isOnlyUnrecorded(change));
  if (changes.length === 0) return;
  if (misreading) {
    const message = `${subjectName(question)} is not laid out as it was. ${misreading}`;
    report.error('describe-failed', message, { at: placeOfSubject(question) });
    return;
  }
  const used = view.surroundings.definition.usedExternalColumns?.(view) ?? [];
  const harmful = changes.filter((change) => isHarmful(change, snapshot, used));
  const worstFirst = [...new Set([...harmful, ...changes])];
  const externalColumn = worstFirst.flatMap((change) => ('stored' in change ? [change.stored.id] : []))[0];
  const message = `${subjectName(question)} differs from the stored metadata: ${listOf(worstFirst.map(describeChange))}.`;
  report.add(harmful.length > 0 ? 'error' : 'warning', 'metadata-stale', message, {
    at: { side: snapshot.side, port: snapshot.port, externalColumn },
    status,
    // A plain refresh would take a renamed column for a lost one, so that takes a review.
    fixes: guessRenames(snapshot.columns, columns).size > 0 ? [] : fixes,
  });
}
