import { analyze, Formulas, resultOf } from '@millrace/shared/analysis';
import type { Contact } from '@millrace/shared/api';
import { type Connection, type Id, logConnectionIdsOf, type PackageDocument } from '@millrace/shared/document';
import { connectionIdsOf, executePackage } from '@millrace/shared/tasks';
import { configure, refusalAmong } from '../configurations/index.ts';
import { openCallee } from '../tasks/callee.ts';
import { UserError } from '../user-error.ts';
import { withDesignValues } from '../variables/design-values.ts';
import { contactsOf } from '../workspace/hosts.ts';
import { environmentFor, type OpenedPackage, type Scope } from '../workspace/index.ts';
import { calleesOf } from './callees.ts';

/** The connection, unless only a run can tell where it leads. */
function knownConnection(formulas: Formulas, id: Id): Connection | undefined {
  const isKnown = formulas.of({ connection: id }).every((each) => each.property === 'password' || resultOf(each));
  return isKnown ? formulas.connection(id) : undefined;
}

async function contactsIn(opened: OpenedPackage, seen: Set<string | undefined>): Promise<Contact[]> {
  const { document, environment, scope, tableConnections, problems } = await configure(opened);
  const ofTables = tableConnections.flatMap((each) => contactsOf(scope, each));
  // Where the other connections lead is not known until the configurations have been read.
  if (refusalAmong(problems)) return ofTables;
  const { tasks: analyses } = analyze(document, environment);
  const tasks = Object.entries(document.tasks).filter(([id]) => !analyses.get(id)?.isDisabled);
  const ofTasks = tasks.flatMap(([, task]) => [
    ...connectionIdsOf(task),
    ...Object.values(task.components).flatMap(({ connection }) => connection ?? []),
  ]);
  const used = [...logConnectionIdsOf(document), ...ofTasks];
  const calls = tasks.filter(([, { kind }]) => kind === executePackage.kind);
  const plain = new Formulas(document, environment);
  const needsValues =
    used.some((id) => plain.connection(id)?.propertyExpressions) || calls.some(([, task]) => task.propertyExpressions);
  const formulas = needsValues
    ? new Formulas(document, await withDesignValues(document, environment, scope.file))
    : plain;

  const contacts = used.flatMap((id) => knownConnection(formulas, id) ?? []).flatMap((each) => contactsOf(scope, each));
  for (const file of calleesOf(scope, formulas, calls)) {
    if (seen.has(file)) continue;
    try {
      const callee = await openCallee({ scope, environment, callStack: [] }, file);
      contacts.push(...(await contactsIn(callee, seen.add(file))));
    } catch (error) {
      // A package that cannot be opened contacts nobody, and validation says what is wrong with it.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return [...ofTables, ...contacts];
}

/** Whom a package, and those that it calls, would contact with the values that they have before a run. */
export const namedHosts = (scope: Scope, document: PackageDocument): Promise<Contact[]> =>
  contactsIn({ scope, document, environment: environmentFor(scope) }, new Set([scope.file]));
