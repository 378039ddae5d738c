import { connectionKindOf } from '@millrace/shared/connections';
import { type ExternalColumn, freeName } from '@millrace/shared/document';
import type { InputEditor, OutputEditor } from '@millrace/shared/editing';
import { dt, formatType } from '@millrace/shared/types';
import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, passesFilter } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { DraftInput } from '../controls/draft-input.tsx';
import { Remark } from '../controls/labelled.tsx';
import { Section } from '../controls/pane.tsx';
import { Name, Table, TypeName, typeTrack } from '../controls/table.tsx';
import { TypePicker } from '../controls/type-picker.tsx';
import type { SidedPort } from '../layout.ts';
import { BulkChange } from './bulk-change.tsx';
import { propertyColumns, removeColumn } from './property-columns.tsx';

const factsOf = (column: ExternalColumn): string =>
  [
    column.nativeType,
    column.primaryKey ? 'key' : column.notNull && 'not null',
    column.identity && 'identity',
    column.computed && 'computed',
    column.default !== undefined && `default ${column.default}`,
  ]
    .filter(Boolean)
    .join(' · ');

export function ExternalColumns({ side, port, filter }: SidedPort & { readonly filter: string }): ReactElement {
  const { analysis, change, highlight } = useEditing();
  const { definition, view } = analysis;
  const isEditable = Boolean(definition.allows?.includes('externalColumns'));
  const isInDatabase = connectionKindOf(view.connection?.kind ?? '')?.family === 'database';
  const columns = view.externalColumnsOf(port);
  const rows = columns.filter(({ name }) => passesFilter(name, filter));
  const changePort = (work: (editor: InputEditor | OutputEditor) => void): void =>
    change((component) => work(component.port(side, port.name)));

  function add(): void {
    const name = freeName(
      'Column',
      columns.map((column) => column.name),
    );
    changePort((editor) => {
      highlight({ side, port: port.name, externalColumn: editor.addExternalColumn({ name, type: dt('DT_WSTR') }) });
    });
  }

  return (
    <Section
      title="External columns"
      actions={
        isEditable && (
          <>
            <BulkChange
              columns={rows}
              rename={(editor, id, name) => editor.port(side, port.name).renameExternalColumn(id, name)}
              retype={(editor, id, type) => editor.port(side, port.name).setExternalDataTypeProperties(id, type)}
            />
            <Button size="small" icon={Plus} onClick={add}>
              Add column
            </Button>
          </>
        )
      }
    >
      <Table
        label="External columns"
        rows={rows}
        empty={filter ? 'No columns to show.' : 'None have been read yet.'}
        keyOf={({ id }) => id}
        placesOf={({ id }) => [{ side, port: port.name, externalColumn: id }]}
        columns={[
          {
            heading: 'Name',
            cell: ({ id, name }) =>
              isEditable ? (
                <DraftInput
                  aria-label={`Name of external column ${name}`}
                  value={name}
                  onCommit={(text) => changePort((editor) => editor.renameExternalColumn(id, text))}
                />
              ) : (
                <Name>{name}</Name>
              ),
          },
          {
            heading: 'Type',
            width: typeTrack,
            cell: ({ id, name, type }) =>
              isEditable ? (
                <TypePicker
                  label={`Type of external column ${name}`}
                  type={type}
                  onChange={(chosen) => changePort((editor) => editor.setExternalDataTypeProperties(id, chosen))}
                />
              ) : (
                <TypeName>{formatType(type)}</TypeName>
              ),
          },
          columns.some(factsOf) && { heading: 'Declared as', cell: (column) => <TypeName>{factsOf(column)}</TypeName> },
          ...propertyColumns<ExternalColumn>({
            // They say how a file spells a column.
            schema: isInDatabase ? undefined : definition.externalColumnProperties,
            read: ({ properties }) => properties ?? {},
            write: ({ id }, name, value) => changePort((editor) => editor.setExternalColumnProperty(id, name, value)),
          }),
          isEditable &&
            removeColumn<ExternalColumn>(({ id }) => changePort((editor) => editor.removeExternalColumn(id))),
          { heading: 'Note', isWide: true, cell: ({ note }) => note && <Remark help={note} /> },
        ]}
      />
    </Section>
  );
}
