import {
  groupedBy,
  type Id,
  type PackageDocument,
  qualifiedName,
  sortedEntries,
  type Task,
  variablesInScope,
} from '../../document/index.ts';
import { type FieldContent, fieldsInForce, parseSettings } from '../../fields/index.ts';
import { taskDefinitionOf } from '../../tasks/index.ts';
import { listOf } from '../../wording/index.ts';
import { type Diagnostic, type Fix, Report } from '../diagnostic.ts';
import type { Formulas } from '../formulas.ts';
import { variablesNamedBy } from '../scopes.ts';
import { SideBySide } from '../side-by-side.ts';
import { changing, reading, storedDataOf, type Use } from '../stored-data.ts';
import { staysDisabled } from '../timing.ts';
import { variablesReadBy } from '../variable-reads.ts';

interface TaskUse extends Use {
  readonly task: Id;
}

/** No expression can name an Object variable, so only settings do. A loop reads its own, and anything else fills it. */
function objectsUsedBy({ document }: Formulas, id: Id, task: Task): Use[] {
  const { properties, isContainer } = taskDefinitionOf(task.kind);
  const { values } = parseSettings(properties, task.properties);
  const namedAs = (...contents: FieldContent[]): string[] =>
    fieldsInForce(properties, values).flatMap(({ name, holds }) =>
      holds && contents.includes(holds) ? [values[name]].flat().map(String) : [],
    );
  const written = [
    ...(isContainer ? [] : namedAs('objectVariable', 'writableVariables')),
    ...Object.values(task.components).flatMap(variablesNamedBy),
  ];
  const read = namedAs('objectVariable', 'anyVariable', 'readableVariables');
  return [...variablesInScope(document, id)].flatMap(([name, variable]) => {
    const access = written.includes(name) ? changing : read.includes(name) && reading;
    return variable.isObject && access ? { key: variable.id, name, ...access } : [];
  });
}

function variablesUsedBy(formulas: Formulas, id: Id, task: Task): Use[] {
  const { variables } = formulas.document;
  const useOf = (key: Id | undefined, access: typeof reading): Use[] => {
    const variable = variables[key ?? ''];
    return key && variable ? [{ key, name: qualifiedName(variable), ...access }] : [];
  };
  return [
    ...formulas.assignedBy(id).flatMap((key) => useOf(key, changing)),
    ...variablesReadBy(formulas, id).flatMap((variable) => useOf(variable.id, reading)),
    ...objectsUsedBy(formulas, id, task),
  ];
}

interface Race {
  readonly writer: TaskUse;
  readonly reader: TaskUse;
  /** The two neighbours that a constraint would have to join. */
  readonly branches: readonly [Id, Id];
}

/** The first two uses of one thing whose result depends on which comes first. */
function raceAmong(uses: readonly TaskUse[], order: SideBySide): Race | undefined {
  const readers = uses.filter(({ reads }) => reads);
  for (const writer of uses.filter(({ writes }) => writes)) {
    for (const reader of readers) {
      const branches = order.branchesOf(writer.task, reader.task);
      if (branches) return { writer, reader, branches };
    }
  }
  return undefined;
}

/** `others` are the races that the same constraint would end. */
function warn(
  { tasks }: PackageDocument,
  { writer, reader, branches }: Race,
  others: readonly Race[],
  report: Report,
): void {
  const nameOf = (id: Id): string => tasks[id]?.name ?? id;
  const join = (from: Id, to: Id): Fix => ({
    title: `Run ${nameOf(from)} first`,
    apply: (edit) => void edit.putConstraint({ from, to, outcome: 'success' }),
  });
  const [first, second] = branches;
  const cause = `${nameOf(reader.task)} ${reader.writes ? 'changes' : 'reads'} ${writer.name} while ${nameOf(writer.task)} may be writing it`;
  const more =
    others.length > 0
      ? ` The same goes for ${listOf(
          others.map((race) => race.writer.name),
          5,
        )}.`
      : '';
  const message = `${cause}, so the result can differ from run to run.${more} Join ${nameOf(first)} and ${nameOf(second)} with a constraint.`;
  report.warning('side-by-side', message, {
    at: { task: reader.task },
    fixes: [join(first, second), join(second, first)],
  });
}

/** Warns of each variable, file or table that one task writes while another may be using it. */
export function checkRaces(formulas: Formulas): Diagnostic[] {
  const { document } = formulas;
  const { maxConcurrentExecutables = 1, propertyExpressions } = document;
  const isOneAtATime = maxConcurrentExecutables === 1 && !propertyExpressions?.maxConcurrentExecutables;
  if (isOneAtATime || Object.keys(document.tasks).length < 2) return [];
  const uses = sortedEntries(document.tasks)
    .filter(([id]) => !staysDisabled(formulas, id))
    .flatMap(([id, task]) =>
      [...variablesUsedBy(formulas, id, task), ...storedDataOf(formulas, task)].map((use) => ({ ...use, task: id })),
    );
  const [order, report] = [new SideBySide(document), new Report({})];
  const races = [...groupedBy(uses, ({ key }) => key).values()].flatMap(
    (ofOneThing) => raceAmong(ofOneThing, order) ?? [],
  );
  for (const [race, ...others] of groupedBy(races, ({ branches }) => JSON.stringify(branches.toSorted())).values())
    if (race) warn(document, race, others, report);
  return report.diagnostics;
}
