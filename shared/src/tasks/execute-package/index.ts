import * as z from 'zod';
import { field } from '../../fields/index.ts';
import { defineTask } from '../definition.ts';

/** Gives a parameter of the called package, by its bare name, the value of one of the caller's variables. */
const parameterBindingSchema = z.strictObject({ parameter: z.string(), variable: z.string() });
export type ParameterBinding = z.infer<typeof parameterBindingSchema>;

export const executePackage = defineTask({
  kind: 'executePackage',
  title: 'Execute Package',
  summary: 'Runs another package, and waits for it.',
  icon: 'package',
  properties: z.object({
    packageSource: field(z.enum(['path', 'connection']).default('path'), {
      label: 'Package comes from',
      options: { path: 'A path', connection: 'A file connection' },
    }),
    package: field(z.string().default(''), {
      label: 'Package',
      holds: 'package',
      help: 'Relative to this package.',
      when: ({ packageSource }) => packageSource === 'path',
    }),
    packageFile: field(z.string().default(''), {
      label: 'Package file',
      holds: 'fileConnection',
      when: ({ packageSource }) => packageSource === 'connection',
    }),
    bindings: field(z.array(parameterBindingSchema).default([]), { label: 'Parameters', holds: 'parameterBindings' }),
  }),
  subtitle: (properties) => (properties.packageSource === 'path' ? properties.package : undefined),
  reads: ({ bindings }) => bindings.map(({ variable }) => variable),

  prerequisite(view) {
    const { packageSource, package: path, packageFile, bindings } = view.properties;
    const own = { name: view.task.name, kind: 'file', settings: { path } };
    const file = packageSource === 'path' ? own : view.knownConnection(packageFile);
    const given = bindings.map(({ parameter, variable }) => ({
      parameter,
      variable,
      isSecret: view.isSecret(variable),
      given: view.knownValue(variable),
    }));
    return file && { kind: 'package', file, arguments: given, callerId: view.id };
  },

  validate(view) {
    const { packageSource, packageFile, bindings } = view.properties;
    if (packageSource === 'path') view.requireText('package', 'Choose a package.');
    else view.requireFileConnection('packageFile', packageFile);
    for (const { parameter, variable } of bindings) {
      if (view.requireReadable('bindings', variable, { allowsSecrets: true }) && parameter.trim() === '')
        view.report.error('property-missing', `Say which parameter takes ${variable}.`, {
          at: { property: 'bindings' },
        });
    }
  },
});
