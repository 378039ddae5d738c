import { propertyPathsOf, resolvePath } from '@millrace/shared/dtsx';
import { unboundedText } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { ConfiguredPackage } from './fixtures.ts';

test("a configuration's target follows all that is renamed or moved", () => {
  const pack = new ConfiguredPackage();
  const { edit } = pack;
  const [group, other] = ['Group', 'Group 2'].map((name) => pack.task('sequence', name));
  const flow = pack.task('dataFlow', 'Flow', { parent: group });
  const source = pack.add('databaseSource', { connection: pack.db });
  edit.renameComponent(source.id, 'Read');
  const inner = edit.putVariable({ name: 'Region', type: unboundedText, value: '', scope: group });
  const parameter = edit.putParameter({ name: 'Day', type: unboundedText, value: '' });
  pack.task('sequence', 'Tell', { parent: edit.addEventHandler(group, 'OnError') });
  const paths = [
    '\\Package.Variables[Region].Value',
    '\\package\\group.variables[User::Region].Properties[Value]',
    '\\Package.Variables[$Package::Day].Value',
    '\\Package.Connections[Db].ConnectionString',
    '\\Package\\Note.Properties[SqlStatementSource]',
    '\\Package\\Group 2.Properties[Disable]',
    '\\Package\\Group.EventHandlers[OnError]\\Tell.Properties[Disable]',
    '\\Package\\Group\\Flow.Properties[[Read].[SqlCommand]]',
    '\\Package\\Group\\Flow\\Read.Properties[SqlCommand]',
  ];
  pack.configure(...paths.map((target) => ({ kind: 'environment', source: 'ETL', target })));
  const targets = () =>
    pack.document.configurations.map(
      ({ target }) => resolvePath(propertyPathsOf(pack.document, edit.environment), target).target,
    );
  const before = targets();
  expect(before).not.toContain(undefined);

  const { variables, parameters, connections } = pack.document;
  for (const [id, each] of Object.entries(variables)) edit.putVariable({ ...each, name: `${each.name}2` }, id);
  edit.putVariable({ ...pack.document.variables[inner], scope: other }, inner);
  edit.putParameter({ ...parameters[parameter], name: 'Night' }, parameter);
  edit.putConnection({ ...connections[pack.db], name: 'Warehouse' }, pack.db);
  edit.renameTask(group, 'Stage v1.2');
  edit.renameTask(flow, 'Load');
  edit.renameComponent(source.id, 'Orders');
  edit.setTaskParent(pack.note, other);
  expect(targets()).toEqual(before);
});
