import type { Column } from '@millrace/shared/analysis';
import type { Capability } from '@millrace/shared/components';
import type { Output, OutputColumn } from '@millrace/shared/document';
import type { OutputEditor } from '@millrace/shared/editing';
import { dt, formatType } from '@millrace/shared/types';
import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, passesFilter } from '../../ui/index.ts';
import { ExpressionEditor } from '../code/expression-editor.tsx';
import { useEditing } from '../context.ts';
import { DraftInput } from '../controls/draft-input.tsx';
import { Section } from '../controls/pane.tsx';
import { Name, Table, TypeName, typeTrack } from '../controls/table.tsx';
import { TypePicker } from '../controls/type-picker.tsx';
import { BulkChange } from './bulk-change.tsx';
import { propertyColumns, removeColumn } from './property-columns.tsx';

/** A column that is not stored follows from the component's settings, and cannot be edited. */
type Row = Column & { readonly stored?: OutputColumn };

export function OutputColumns({ output, filter }: { output: Output; filter: string }): ReactElement | null {
  const { analysis, change, highlight } = useEditing();
  const { view, definition } = analysis;
  const port = output.name;
  const allows = (capability: Capability): boolean =>
    !output.isErrorOut && Boolean(definition.allows?.includes(capability));
  const changeOutput = (work: (editor: OutputEditor) => void): void => change((editor) => work(editor.output(port)));
  const stored = new Map(output.columns.map((column) => [column.id, column]));
  const { columns } = view.outputColumns(port);
  const own = columns.filter(({ componentId }) => componentId === analysis.id);
  const rows = own
    .filter(({ name }) => passesFilter(name, filter))
    .map((each): Row => ({ ...each, stored: stored.get(each.id) }));
  if (own.length === 0 && output.synchronousWith && !allows('outputColumns')) return null;
  const hasSource = (column: OutputColumn): boolean =>
    Boolean(output.externalMetadata || column.sources || column.expression !== undefined || definition.inferType);

  function add(): void {
    changeOutput((editor) => {
      const start = allows('expressions')
        ? { expression: '' }
        : { type: allows('declaredTypes') ? dt('DT_WSTR') : undefined };
      highlight({
        side: 'output',
        port,
        column: editor.addColumn({ name: editor.freeColumnName('Column'), ...start }),
      });
    });
  }

  return (
    <Section
      title="Output columns"
      actions={
        <>
          <BulkChange
            columns={rows.filter((row) => row.stored)}
            rename={(editor, id, name) => editor.output(port).renameColumn(id, name)}
            retype={
              allows('declaredTypes')
                ? (editor, id, type) => editor.output(port).setDataTypeProperties(id, type)
                : undefined
            }
          />
          {allows('outputColumns') && (
            <Button size="small" icon={Plus} onClick={add}>
              Add column
            </Button>
          )}
        </>
      }
    >
      <Table
        label="Output columns"
        rows={rows}
        empty={filter ? 'No columns to show.' : 'It has no columns of its own.'}
        keyOf={({ id }) => id}
        placesOf={({ id }) => [{ side: 'output', port, column: id }]}
        columns={[
          {
            heading: 'Name',
            width: 'minmax(96px, 1.4fr)',
            cell: ({ id, name, stored }) =>
              stored ? (
                <DraftInput
                  aria-label={`Name of ${name}`}
                  value={name}
                  onCommit={(text) => changeOutput((editor) => editor.renameColumn(id, text))}
                />
              ) : (
                <Name>{name}</Name>
              ),
          },
          {
            heading: 'Type',
            width: typeTrack,
            cell: ({ id, name, type, isUnresolved, stored }) =>
              stored && allows('declaredTypes') ? (
                <TypePicker
                  label={`Type of ${name}`}
                  type={isUnresolved ? undefined : type}
                  isInferred={!stored.type}
                  onChange={(declared) => changeOutput((editor) => editor.setDataTypeProperties(id, declared))}
                  onInfer={
                    hasSource(stored)
                      ? () => changeOutput((editor) => editor.setDataTypeProperties(id, undefined))
                      : undefined
                  }
                />
              ) : (
                <TypeName>{isUnresolved ? 'No type' : formatType(type)}</TypeName>
              ),
          },
          output.columns.some(({ sources }) => sources) && {
            heading: 'From',
            width: 'minmax(60px, 1fr)',
            cell: ({ stored }) =>
              stored && <Name isMuted>{[...new Set(view.sourcesOf(stored).map(({ name }) => name))].join(', ')}</Name>,
          },
          Boolean(output.isSorted && allows('sortClaims')) && {
            heading: 'Sort key',
            width: '60px',
            cell: ({ id, name, stored }) =>
              stored && (
                <DraftInput
                  aria-label={`Sort key position of ${name}`}
                  title="1, 2, 3… and negative for descending"
                  value={String(stored.sortKeyPosition ?? '')}
                  onCommit={(text) => changeOutput((editor) => editor.setSortKeyPosition(id, Number(text)))}
                />
              ),
          },
          ...propertyColumns<Row>({
            schema: output.isErrorOut ? undefined : definition.outputColumnProperties,
            read: ({ stored }) => stored && (stored.properties ?? {}),
            write: ({ id }, name, value) => changeOutput((editor) => editor.setColumnProperty(id, name, value)),
          }),
          allows('outputColumns') &&
            removeColumn<Row>(
              ({ id }) => changeOutput((editor) => editor.removeColumn(id)),
              ({ stored }) => stored !== undefined,
            ),
          allows('expressions') && {
            heading: 'Expression',
            isWide: true,
            cell: ({ id, name, stored }) =>
              stored && (
                <ExpressionEditor
                  label={`Expression of ${name}`}
                  expression={stored.expression ?? ''}
                  place={{ side: 'output', port, column: id }}
                  onCommit={(text) => changeOutput((editor) => editor.setExpression(text, id))}
                />
              ),
          },
        ]}
      />
    </Section>
  );
}
