import { type Analysis, analyze } from '@millrace/shared/analysis';
import { transact } from '@millrace/shared/editing';
import {
  type Drift,
  driftsIn,
  errorsOf,
  type Fate,
  isNeeded,
  listedChanges,
  newColumnsIn,
  newNameOf,
  type Removal,
  removalsIn,
  repairDrift,
  sentenceOf,
  withFate,
} from '@millrace/shared/repair';
import { validatePackage } from '../metadata/index.ts';
import { withDesignValues } from '../runs/design-values.ts';
import { UserError } from '../user-error.ts';
import { readPackageFile, writeDocumentFile } from '../workspace/document-files.ts';
import { accessFor, DamagedPackageError, openPackage } from '../workspace/index.ts';

interface RefreshOptions {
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

const isCalled = (name: string, typed: string): boolean => name.toLowerCase() === typed.trim().toLowerCase();

/** What the user has said became of a column. It is `unclear` if they gave it a new name that no new column has. */
function toldFate(
  drift: Drift,
  name: string,
  { renames = new Map(), removed = [] }: RefreshOptions,
): Fate | 'unclear' | undefined {
  const [, typed] = [...renames].find(([old]) => isCalled(name, old)) ?? [];
  if (typed === undefined) return removed.some((each) => isCalled(name, each)) ? 'released' : undefined;
  const heir = newColumnsIn(drift).find((column) => isCalled(column.name, typed));
  return heir ? { renamedTo: heir.name } : 'unclear';
}

/** The user's word replaces a guess. A doubtful guess that nothing depends on is not worth a question, and is dropped. */
function decided(found: Drift, options: RefreshOptions): { drift: Drift; doubts: Removal[] } {
  let drift = found;
  for (const removal of removalsIn(found)) {
    const fate =
      toldFate(found, removal.stored.name, options) ?? (removal.guess?.isDoubtful && !isNeeded(removal) && 'gone');
    if (fate && fate !== 'unclear') drift = withFate(drift, removal.stored.name, fate);
  }
  const doubts = removalsIn(drift).filter((removal) => {
    const told = toldFate(found, removal.stored.name, options);
    return told ? told === 'unclear' : removal.guess?.isDoubtful && newNameOf(removal) !== undefined;
  });
  return { drift, doubts };
}

const quoted = (argument: string): string => (/^[\w=.-]+$/.test(argument) ? argument : JSON.stringify(argument));

function questionOf({ stored: { name }, guess }: Removal): string {
  const opening = guess
    ? `Was ${name} renamed to ${guess.to}? If so,`
    : `No new column has the name that you gave ${name}. If it was renamed,`;
  return `${opening} add --rename ${quoted(`${name}=${guess?.to ?? 'NEW'}`)}. If it is gone, add --removed ${quoted(name)}.`;
}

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
  const { document, scope, ...opened } = await openPackage(file);
  const environment = await withDesignValues(document, opened.environment, file);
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
