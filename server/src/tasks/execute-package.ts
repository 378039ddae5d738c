import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { namesOf, type PackageDocument, type Parameter, packageExtension } from '@millrace/shared/document';
import { executePackage, type ParameterBinding } from '@millrace/shared/tasks';
import type { Value } from '@millrace/shared/types';
import { listOf } from '@millrace/shared/wording';
import { packageNameOf } from '../runs/records.ts';
import { assign } from '../runs/variables.ts';
import { messageOf, UserError } from '../user-error.ts';
import { openPackage } from '../workspace/index.ts';
import { defineRunner, type Invocation, type TaskContext } from './context.ts';
import { pathOfConnection, resolveOwnPath } from './paths.ts';

/** An imported package still calls its neighbours by their SSIS names, so the imported neighbour comes first. */
function locate(context: TaskContext, path: string): string {
  const found = [path.replace(/\.dtsx$/i, packageExtension), path].find((each) => existsSync(each));
  if (!found) throw new UserError(`There is no package ${path}.`);
  return resolveOwnPath(context, found);
}

/** Within one workspace, the callee sees the shared connections and parameters as the caller has them. */
async function open(
  { scope, formulas }: TaskContext,
  file: string,
): Promise<Pick<Invocation, 'document' | 'environment' | 'scope'>> {
  const callee = await openPackage(file);
  const isConfined = scope.allowedFolders !== undefined;
  const [own, callers] = [callee.environment.workspace, formulas.environment.workspace];
  const base = { ...formulas.environment, values: new Map(), memo: new Map() };
  if (!isConfined && callee.scope.root !== scope.root) return { ...callee, environment: { ...base, workspace: own } };
  const workspace = {
    ...own,
    connections: { ...own.connections, ...callers.connections },
    parameters: { ...own.parameters, ...callers.parameters },
  };
  // A server reads passwords from the environment only for the connections that it found when it started.
  const secrets = isConfined ? scope.secrets : { ...callee.scope.secrets, ...scope.secrets };
  return { document: callee.document, environment: { ...base, workspace }, scope: { ...scope, file, secrets } };
}

async function boundValues(
  { id, evaluator, formulas }: TaskContext,
  { parameters }: PackageDocument,
  bindings: readonly ParameterBinding[],
): Promise<Map<Parameter, Value>> {
  const values = new Map<Parameter, Value>();
  const declared = Object.values(parameters);
  for (const { parameter, variable } of bindings) {
    const target = declared.find(({ name }) => name === parameter);
    if (!target)
      throw new UserError(
        `The package has no parameter ${parameter}. It has ${listOf(namesOf(declared), 12) || 'none'}.`,
      );
    if (!target.sensitive && formulas.named([variable], id).some((each) => formulas.isSecret(each, id)))
      throw new UserError(`${variable} is sensitive, and ${parameter} is not. Make that parameter sensitive too.`);
    values.set(target, await evaluator.convert(await evaluator.read(variable, id), target));
  }
  return values;
}

export const executePackageRunner = defineRunner(executePackage, async (context) => {
  const { id, properties, callStack, journal, formulas, signal } = context;
  const named =
    properties.packageSource === 'path'
      ? resolveOwnPath(context, properties.package)
      : pathOfConnection(context, properties.packageFile);
  const file = locate(context, named);
  if (callStack.includes(file)) {
    const calls = [...callStack, file].map(packageNameOf).join(' → ');
    throw new UserError(`A package cannot call itself, even through others: ${calls}.`);
  }
  const callee = await open(context, file);
  const values = await boundValues(context, callee.document, properties.bindings);
  const failure = await context
    .call({
      ...callee,
      document: assign({ document: callee.document, workspace: callee.environment.workspace }, values).document,
      execution: { id: context.execution.id, packageName: packageNameOf(basename(file)), startedAt: new Date() },
      journal: journal.forCallee(formulas.document, id),
      callStack: [...callStack, file],
    })
    .catch((error: unknown) => {
      signal.throwIfAborted();
      return { message: messageOf(error) };
    });
  if (failure) throw new UserError(`In ${basename(file)}: ${failure.message}`);
  return basename(file);
});
