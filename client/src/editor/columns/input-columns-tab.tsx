import type { Column, ComponentView } from '@millrace/shared/analysis';
import type { Id, Input, InputColumn, UsageType } from '@millrace/shared/document';
import type { InputEditor } from '@millrace/shared/editing';
import { formatType } from '@millrace/shared/types';
import type { ReactElement } from 'react';
import { Button, Checkbox, passesFilter, Select } from '../../ui/index.ts';
import { ExpressionEditor } from '../code/expression-editor.tsx';
import { useEditing } from '../context.ts';
import { Filter, Pane, Section } from '../controls/pane.tsx';
import { Name, Table } from '../controls/table.tsx';
import { useFilter } from '../controls/use-filter.ts';
import { propertyColumns } from './property-columns.tsx';

interface Row {
  readonly id: Id;
  readonly name: string;
  /** Absent once it no longer arrives. */
  readonly column?: Column;
  readonly selection?: InputColumn;
}

const usages = [
  { value: 'readOnly', label: 'Read-only' },
  { value: 'readWrite', label: 'Read-write' },
] as const;

function rowsOf(view: ComponentView, input: Input): Row[] {
  const { columns, byId } = view.getVirtualInput(input.name);
  const selections = new Map(input.columns.map((selection) => [selection.lineageId, selection]));
  const lost = input.columns.filter(({ lineageId }) => !byId.has(lineageId));
  return [
    ...lost.map((selection) => ({ id: selection.lineageId, name: selection.name, selection })),
    ...columns.map((column) => ({ id: column.id, name: column.name, column, selection: selections.get(column.id) })),
  ];
}

export function InputColumnsTab(): ReactElement {
  const { component, view } = useEditing().analysis;
  const [filter, setFilter] = useFilter();
  const inUse = component.inputs.filter(
    ({ name, columns }, index) => index === 0 || columns.length > 0 || view.isAttached('input', name),
  );
  return (
    <Pane toolbar={<Filter value={filter} onChange={setFilter} />}>
      {inUse.map((input) => (
        <InputColumns key={input.name} input={input} filter={filter} />
      ))}
    </Pane>
  );
}

function InputColumns({ input, filter }: { input: Input; filter: string }): ReactElement {
  const { analysis, change } = useEditing();
  const { view, definition } = analysis;
  const port = input.name;
  const rows = rowsOf(view, input).filter(({ name }) => passesFilter(name, filter));
  const replacements = view.getVirtualInput(port).columns.map(({ id, name }) => ({ value: id, label: name }));
  const changeInput = (work: (editor: InputEditor) => void): void => change((component) => work(component.input(port)));
  const setUsage = (some: readonly Row[], usage: UsageType): void =>
    changeInput((editor) => {
      for (const { id } of some) editor.setUsageType(id, usage);
    });
  const unused = rows.filter(({ selection }) => !selection);
  const toggleAll = (): void => (unused.length > 0 ? setUsage(unused, 'readOnly') : setUsage(rows, 'ignored'));
  return (
    <Section
      title={port}
      actions={
        rows.length > 0 && (
          <Button size="small" onClick={toggleAll}>
            {unused.length > 0 ? 'Use all' : 'Use none'}
          </Button>
        )
      }
    >
      <Table
        label={`Columns of ${port}`}
        rows={rows}
        empty={view.isAttached('input', port) ? 'No columns to show.' : 'Attach a path, and its columns appear here.'}
        keyOf={({ id }) => id}
        placesOf={({ id }) => [{ side: 'input', port, column: id }]}
        columns={[
          {
            heading: 'Use',
            width: '24px',
            cell: (row) => (
              <Checkbox
                hideLabel
                label={`Use ${row.name}`}
                checked={Boolean(row.selection)}
                onChange={(uses) => setUsage([row], uses ? 'readOnly' : 'ignored')}
              />
            ),
          },
          {
            heading: 'Column',
            width: 'minmax(100px, 1.6fr)',
            cell: ({ name, column }) => <Name detail={column ? formatType(column.type) : 'missing'}>{name}</Name>,
          },
          {
            heading: 'From',
            cell: ({ id, name, column }) =>
              column ? (
                <Name isMuted>{column.componentName}</Name>
              ) : (
                <Select
                  aria-label={`Replace ${name} with`}
                  value=""
                  placeholder="Replace with…"
                  options={replacements}
                  onChange={(replacement) => changeInput((editor) => editor.rebind(id, replacement))}
                />
              ),
          },
          definition.allows?.includes('readWrite') && {
            heading: 'Usage',
            width: '108px',
            cell: (row) =>
              row.selection && (
                <Select
                  aria-label={`Usage of ${row.name}`}
                  value={row.selection.usage}
                  options={usages}
                  onChange={(usage) => setUsage([row], usage)}
                />
              ),
          },
          ...propertyColumns<Row>({
            schema: definition.inputColumnProperties,
            read: ({ selection }) => selection && (selection.properties ?? {}),
            write: ({ id }, name, value) => changeInput((editor) => editor.setColumnProperty(id, name, value)),
          }),
          definition.allows?.includes('expressions') && {
            heading: 'Expression',
            isWide: true,
            cell: ({ id, name, selection }) =>
              selection?.usage === 'readWrite' && (
                <ExpressionEditor
                  label={`Expression of ${name}`}
                  expression={selection.expression ?? ''}
                  place={{ side: 'input', port, column: id }}
                  onCommit={(text) => changeInput((editor) => editor.setExpression(text, id))}
                />
              ),
          },
        ]}
      />
    </Section>
  );
}
