import type * as z from 'zod';
import { packageExtension } from '../../document/index.ts';
import { unsupported } from '../../dtsx/report.ts';
import { objectData, type TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { element, find, findAll, isTrue } from '../../dtsx/xml/element.ts';
import type { executePackage as definition } from '../index.ts';

const path = 'ObjectData/ExecutePackageTask';

export const executePackage: TaskMapping<z.output<typeof definition.properties>> = {
  kind: 'executePackage',
  classes: ['Microsoft.ExecutePackageTask', 'SSIS.ExecutePackageTask.3'],
  expressions: { package: 'PackageName', packageFile: 'Connection' },
  matches: (xml) => find(xml, path) !== undefined,

  read({ reader, id, xml }) {
    const setting = (name: string): string | undefined => find(xml, `${path}/${name}`)?.text;
    const bindings = findAll(xml, `${path}/ParameterAssignment`).map((each) => ({
      parameter: find(each, 'ParameterName')?.text ?? '',
      variable: reader.variableName(find(each, 'BindedVariableOrParameterName')?.text, id),
    }));
    if (isTrue(setting('UseProjectReference'))) return { package: setting('PackageName'), bindings };
    const packageFile = reader.findConnection(setting('Connection'), 'file');
    if (packageFile && reader.connection(packageFile)?.kind !== 'file')
      unsupported('It runs a package that is stored in SQL Server, and Millrace runs only files.');
    return { packageSource: 'connection', packageFile, bindings };
  },

  write({ writer, xml, properties: { packageSource, packageFile, package: called, bindings } }) {
    const fileName = called.replace(/^.*[\\/]/, '').replace(packageExtension, '.dtsx');
    const source =
      packageSource === 'path'
        ? [element('UseProjectReference', {}, 'True'), element('PackageName', {}, fileName)]
        : [element('Connection', {}, writer.connectionGuid(packageFile))];
    const assignments = bindings.map(({ parameter, variable }) =>
      element('ParameterAssignment', {}, [
        element('ParameterName', {}, parameter),
        element('BindedVariableOrParameterName', {}, variable),
      ]),
    );
    xml.children.push(objectData(element('ExecutePackageTask', {}, [...source, ...assignments])));
  },
};
