import type { Analysis } from '@millrace/shared/analysis';
import type { PackageDocument } from '@millrace/shared/document';
import { transact } from '@millrace/shared/editing';
import {
  type Drift,
  driftsIn,
  errorsOf,
  type Fate,
  isNeeded,
  listedChanges,
  type MappingOffer,
  newColumnsIn,
  newNameOf,
  openGuess,
  type Removal,
  removalsIn,
  reviewRepair,
  sentenceOf,
  withFate,
} from '@millrace/shared/repair';
import { configureOrThrow } from '../configurations/index.ts';
import { validatePackage } from '../metadata/index.ts';
import { openPackage } from '../ssis/open-package.ts';
import { UserError } from '../user-error.ts';
import { withDesignValues } from '../variables/design-values.ts';
import { readPackageFile, writeDocumentFile } from '../workspace/document-files.ts';
import { accessFor, DamagedPackageError } from '../workspace/index.ts';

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
  /** Those that the refresh has caused. */
  readonly warnings?: readonly string[];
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

/** The user's word replaces a guess. A doubtful guess that nothing depends on is not worth a question. */
function decided(found: Drift, options: RefreshOptions): { drift: Drift; doubts: Removal[] } {
  let drift = found;
  for (const removal of removalsIn(found)) {
    const fate = toldFate(found, removal.stored.name, options);
    if (fate && fate !== 'unclear') drift = withFate(drift, removal.stored.name, fate);
  }
  const doubts = removalsIn(drift).filter((removal) => {
    const told = toldFate(found, removal.stored.name, options);
    return told ? told === 'unclear' : isNeeded(removal) && openGuess(drift, removal);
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

function remarkOn(drift: Drift, removal: Removal): string {
  const { guess } = removal;
  if (guess && guess.to === newNameOf(removal)) return ` (${guess.reason})`;
  return guess && openGuess(drift, removal) ? ` (it may be ${guess.to}: ${guess.reason})` : '';
}

function changesOf(drift: Drift, { tasks }: PackageDocument, { components }: Analysis): RefreshReport['changes'] {
  return listedChanges(drift).map((change) => ({
    component: drift.analysis.component.name,
    subject: drift.subject,
    message: sentenceOf(drift, change) + (change.kind === 'removed' ? remarkOn(drift, change) : ''),
    touches: (change.kind === 'added' ? [] : change.touches).map(
      ({ component: id, sentence }) => `${(components.get(id)?.component ?? tasks[id])?.name}: ${sentence}`,
    ),
  }));
}

const mappingChange = ({ destination, subject, from, to }: MappingOffer): RefreshReport['changes'][number] => ({
  component: destination.component.name,
  subject,
  message: `${from} is mapped to ${to}`,
  touches: [],
});

/** A source that cannot be read may have drifted, so it never passes for current. */
const unreadSource = ['describe-failed', 'connection-failed', 'connection-missing'];

async function refresh(file: string, options: RefreshOptions): Promise<Omit<RefreshReport, 'file'>> {
  const read = readPackageFile(file);
  if ('fault' in read) throw new DamagedPackageError(file, read.fault);
  const stored = await openPackage(file);
  const { document, scope, ...opened } = await configureOrThrow(stored);
  const environment = await withDesignValues(document, opened.environment, file);
  const analysis = await validatePackage(document, environment, accessFor(scope));
  const failures = errorsOf(analysis, unreadSource);
  const decisions = driftsIn(document, analysis).map((drift) => decided(drift, options));
  const changes = decisions.flatMap(({ drift }) => changesOf(drift, document, analysis));
  if (changes.length === 0)
    return { outcome: failures.length > 0 ? 'unreadable' : 'current', changes, errors: failures };
  if (options.check) return { outcome: 'drifted', changes, errors: failures };
  const questions = [...new Set(decisions.flatMap(({ doubts }) => doubts.map(questionOf)))];
  if (questions.length > 0) return { outcome: 'undecided', changes, errors: [...failures, ...questions] };
  const { apply, offers, errors, warnings } = reviewRepair(
    document,
    environment,
    decisions.map(({ drift }) => drift),
  );
  // The repair is made to the package as it is stored, so that no configured value is saved.
  writeDocumentFile(file, transact(stored.document, environment, apply).document, read.version);
  return {
    outcome: 'refreshed',
    changes: [...changes, ...offers.map(mappingChange)],
    errors: [...new Set([...failures, ...errors])],
    warnings,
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
