import { type Formula, Formulas } from '@millrace/shared/analysis';
import { connectionKindOf } from '@millrace/shared/connections';
import { executePackage } from '@millrace/shared/tasks';
import { Secrets } from '../events/secrets.ts';
import { calleesOf } from '../preflight/callees.ts';
import { openPackage } from '../ssis/open-package.ts';
import { UserError } from '../user-error.ts';
import { declaredAs } from '../variables/settings.ts';
import { knownSecrets, type OpenedPackage } from '../workspace/index.ts';

// A run learns of a secret when it first uses it. What a terminal has printed cannot be taken back, so it looks ahead.

/** Gives the fallback where the run itself will name the fault. */
async function unlessRefused<Result>(work: () => Result | Promise<Result>, fallback: Result): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UserError) return fallback;
    throw error;
  }
}

/** All that are stored, in the environment or on the command line. */
export async function secretsAtHand(
  opened: OpenedPackage,
  settings: Readonly<Record<string, string>>,
): Promise<Secrets> {
  const { document, environment, scope } = opened;
  const declarations = { document, workspace: environment.workspace };
  const secrets = new Secrets();
  secrets.addSensitive(declarations);
  for (const value of Object.values(await unlessRefused(() => knownSecrets(scope), {}))) secrets.add(value);
  for (const [name, value] of Object.entries(process.env))
    if (/^MILLRACE_(SECRET|PARAMETER)_/.test(name)) secrets.add(value);
  for (const [name, value] of Object.entries(settings))
    if (declaredAs(declarations, name).some(({ sensitive }) => sensitive)) secrets.add(value);
  return secrets;
}

function feedingConnections(formulas: Formulas): string[] {
  const { document, environment } = formulas;
  return Object.entries({ ...environment.workspace.connections, ...document.connections }).flatMap(([id, { kind }]) => {
    const hasLogin = !['file', 'cache'].includes(connectionKindOf(kind)?.family ?? '');
    const givesPassword = ({ property, inputs }: Formula): boolean =>
      property === 'password' || (property === 'connectionString' && hasLogin && formulas.changeInARun(inputs));
    const inputs = formulas.of({ connection: id }).flatMap((formula) => (givesPassword(formula) ? formula.inputs : []));
    return inputs.flatMap(({ name, sensitive, isComputed }) => (sensitive || isComputed ? [] : name));
  });
}

function boundToSensitive(formulas: Formulas, { document: callee }: OpenedPackage): string[] {
  const sensitive = Object.values(callee.parameters).flatMap(({ name, sensitive }) => (sensitive ? name : []));
  return Object.entries(formulas.document.tasks).flatMap(([id, { kind, properties }]) => {
    const { bindings = [] } =
      (kind === executePackage.kind && executePackage.properties.safeParse(properties).data) || {};
    const bound = bindings.flatMap(({ parameter, variable }) => (sensitive.includes(parameter) ? variable : []));
    return formulas.named(bound, id).flatMap((variable) => (formulas.isSecret(variable, id) ? [] : variable.name));
  });
}

/** The ordinary variables and parameters whose values the package, or one that it calls, would use as passwords. */
export async function passwordSources(opened: OpenedPackage, seen = new Set([opened.scope.file])): Promise<string[]> {
  const formulas = new Formulas(opened.document, opened.environment);
  const names = feedingConnections(formulas);
  for (const file of new Set(calleesOf(opened.scope, formulas))) {
    const callee = await unlessRefused<OpenedPackage | undefined>(() => openPackage(file), undefined);
    if (callee) names.push(...boundToSensitive(formulas, callee));
    if (callee && !seen.has(file)) names.push(...(await passwordSources(callee, seen.add(file))));
  }
  return names;
}
