import { basename } from 'node:path';
import type { Parameter } from '@millrace/shared/document';
import { executePackage } from '@millrace/shared/tasks';
import type { Value } from '@millrace/shared/types';
import { assign } from '../variables/system.ts';
import { locateCallee, parameterFor } from './callee.ts';
import { defineRunner } from './runner.ts';

export const executePackageRunner = defineRunner(executePackage, async (context) => {
  const { id, task, properties, variables, resources, control } = context;
  const connection =
    properties.packageSource === 'path'
      ? { name: task.name, kind: 'file', settings: { path: properties.package } }
      : resources.connection(properties.packageFile);
  const file = locateCallee(connection, resources.access);
  await control.call(file, async (callee) => {
    const [{ formulas }, values] = [variables, new Map<Parameter, Value>()];
    for (const { parameter, variable } of properties.bindings) {
      const isSecret = formulas.named([variable], id).some((each) => formulas.isSecret(each, id));
      const target = parameterFor({ parameter, variable, isSecret }, callee.document, callee.environment.workspace);
      values.set(target, await variables.convert(await variables.read(variable), target));
    }
    const { document, workspace } = assign(
      { document: callee.document, workspace: callee.environment.workspace },
      values,
    );
    return { ...callee, document, environment: { ...callee.environment, workspace } };
  });
  return basename(file);
});
