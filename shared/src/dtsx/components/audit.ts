import type { ComponentMapping } from '../flow/mapping.ts';
import { unsupported } from '../report.ts';
import { assign } from '../xml/element.ts';

/** In the order in which SSIS numbers them. */
const items = [
  'ExecutionInstanceGUID',
  'PackageID',
  'PackageName',
  'VersionGUID',
  'StartTime',
  'MachineName',
  'UserName',
  'TaskName',
  'TaskID',
];

export const audit: ComponentMapping = {
  kind: 'audit',
  title: 'Audit',
  classes: ['Lineage'],
  guid: '4FCE8297',
  inputs: { Input: 'Audit Input 1' },
  outputs: { Output: 'Audit Output 1' },

  read(reader) {
    for (const column of reader.output().columns) {
      const item = items[column.number('LineageItemSelected') ?? 0];
      column.set({ item: item ?? unsupported(`${column.model.name} is an audit item that Millrace does not know.`) });
    }
  },

  write(writer) {
    assign(writer.output().xml, { exclusionGroup: 1 });
    for (const column of writer.output().columns) {
      const number = items.indexOf(String(column.model.properties?.item ?? 'StartTime'));
      column.add('LineageItemSelected', number, { typeConverter: 'LineageItemSelected' });
    }
  },
};
