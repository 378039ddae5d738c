import { type Analysis, analyze } from '@millrace/shared/analysis';
import { transact } from '@millrace/shared/editing';
import {
  type Drift,
  driftsIn,
  errorsOf,
  isNeeded,
  listedChanges,
  type Removal,
  removalsIn,
  repairDrift,
  sentenceOf,
  withFate,
} from '@millrace/shared/repair';
import { validatePackage } from '../metadata/index.ts';
import { UserError } from '../user-error.ts';
import { readPackageFile, writeDocumentFile } from '../workspace/document-files.ts';
import { accessFor, DamagedPackageError, openPackage } from '../workspace/index.ts';

export interface RefreshOptions {
  /** Changes nothing. */
  readonly check?: boolean;
  /** New names by old, in every table that has lost the one and gained the other. */
  readonly renames?: ReadonlyMap<string, string>;
  /** Columns that are gone for good, and whose mappings go too. */
  readonly removed?: readonly string[];
}

export interface RefreshReport {
  readonly file: string;
  /** `drifted` is the result of a check. An `undecided` package is left as it was. */
  readonly outcome: 'current' | 'drifted' | 'refreshed' | 'undecided' | 'unreadable';
  readonly changes: readonly {
    readonly component: string;
    readonly subject: string;
    readonly message: string;
    readonly touches: readonly string[];
  }[];
  /** What the user must see to. */
  readonly errors: readonly string[];
}

/** The user's word replaces a guess. A doubtful guess that nothing depends on is not worth a question, and is dropped. */
function decided(drift: Drift, { renames, removed }: RefreshOptions): { drift: Drift; doubts: Removal[] } {
  const told = new Set<string>();
  let result = drift;
  for (const removal of removalsIn(drift)) {
    if (removal.guess?.isDoubtful && !isNeeded(removal)) result = withFate(result, removal.stored.name, 'gone');
  }
  for (const { stored } of removalsIn(drift)) {
    const renamedTo = renames?.get(stored.name);
    const fate = renamedTo === undefined ? removed?.includes(stored.name) && 'released' : { renamedTo };
    const next = fate ? withFate(result, stored.name, fate) : result;
    if (next !== result) told.add(stored.name);
    result = next;
  }
  const isOpen = ({ guess, fate, stored }: Removal): boolean =>
    Boolean(guess?.isDoubtful) && typeof fate !== 'string' && !told.has(stored.name);
  return { drift: result, doubts: removalsIn(result).filter(isOpen) };
}

const quoted = (argument: string): string => (/^[\w=.-]+$/.test(argument) ? argument : JSON.stringify(argument));

const questionOf = ({ stored: { name }, guess }: Removal): string =>
  `Was ${name} renamed to ${guess?.to}? If so, add --rename ${quoted(`${name}=${guess?.to}`)}. If it is gone, add --removed ${quoted(name)}.`;

function changesOf({ drift, doubts }: ReturnType<typeof decided>, { components }: Analysis): RefreshReport['changes'] {
  return listedChanges(drift).map((change) => {
    const removal = change.kind === 'removed' ? change : undefined;
    const isGuessed = typeof removal?.fate === 'object' && removal.fate.renamedTo === removal.guess?.to;
    const remark = isGuessed
      ? ` (${doubts.includes(change as Removal) ? 'a doubtful guess: ' : ''}${removal.guess?.reason})`
      : '';
    const touches = change.kind === 'added' ? [] : change.touches;
    return {
      component: drift.analysis.component.name,
      subject: drift.subject,
      message: sentenceOf(drift, change) + remark,
      touches: touches.map(({ component, sentence }) => `${components.get(component)?.component.name}: ${sentence}`),
    };
  });
}

/** A source that cannot be read may have drifted, so it never passes for current. */
const unreadSource = ['describe-failed', 'connection-failed', 'connection-missing'];

async function refresh(file: string, options: RefreshOptions): Promise<Omit<RefreshReport, 'file'>> {
  const read = readPackageFile(file);
  if ('fault' in read) throw new DamagedPackageError(file, read.fault);
  const { document, environment, scope } = await openPackage(file);
  const analysis = await validatePackage(document, environment, accessFor(scope));
  const failures = errorsOf(analysis, unreadSource);
  const decisions = driftsIn(document, analysis).map((drift) => decided(drift, options));
  const changes = decisions.flatMap((decision) => changesOf(decision, analysis));
  if (changes.length === 0)
    return { outcome: failures.length > 0 ? 'unreadable' : 'current', changes, errors: failures };
  if (options.check) return { outcome: 'drifted', changes, errors: failures };
  const questions = [...new Set(decisions.flatMap(({ doubts }) => doubts.map(questionOf)))];
  if (questions.length > 0) return { outcome: 'undecided', changes, errors: [...failures, ...questions] };
  const repaired = transact(document, environment, repairDrift(decisions.map(({ drift }) => drift))).document;
  writeDocumentFile(file, repaired, read.version);
  return {
    outcome: 'refreshed',
    changes,
    errors: [...new Set([...failures, ...errorsOf(analyze(repaired, environment))])],
  };
}

/** A file that cannot be opened or written has that as its one error, so that the others are still refreshed. */
export async function refreshFile(file: string, options: RefreshOptions = {}): Promise<RefreshReport> {
  try {
    return { file, ...(await refresh(file, options)) };
  } catch (error) {
    if (error instanceof UserError) return { file, outcome: 'unreadable', changes: [], errors: [error.message] };
    throw error;
  }
}
