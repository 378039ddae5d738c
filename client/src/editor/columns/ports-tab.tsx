import { nextNumberedName, type Output } from '@millrace/shared/document';
import { formatType } from '@millrace/shared/types';
import { LogIn, LogOut, Plus, TriangleAlert } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Button, passesFilter } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { Filter, Pane, Section } from '../controls/pane.tsx';
import { Name, Table, TypeName } from '../controls/table.tsx';
import { useFilter } from '../controls/use-filter.ts';
import { allPorts, type SidedPort } from '../layout.ts';
import styles from './columns.module.css';
import { ExternalColumns } from './external-columns.tsx';
import { OutputColumns } from './output-columns.tsx';
import { OutputSettings } from './output-settings.tsx';

const isErrorOutput = ({ port }: SidedPort): boolean => 'isErrorOut' in port && Boolean(port.isErrorOut);

export function PortsTab(): ReactElement {
  const { analysis, focus, change, highlight } = useEditing();
  const { component, definition } = analysis;
  const [filter, setFilter] = useFilter();
  const ports = allPorts(component);
  // A port goes by its position, so that a rename neither hides it nor replaces the button that is being clicked.
  const [position, setPosition] = useState<number>();
  const named = ports.findIndex(({ side, port }) => side === focus?.side && port.name === focus.port);
  if (named >= 0 && named !== position) setPosition(named);
  const shown =
    ports[position ?? -1] ?? ports.find((each) => each.side === 'output' && !isErrorOutput(each)) ?? ports[0];

  const passing = shown && 'synchronousWith' in shown.port ? shown.port.synchronousWith : undefined;

  function addOutput(): void {
    const name = nextNumberedName(
      'Output',
      component.outputs.map((output) => output.name),
    );
    change((editor) => editor.addOutput(name, { synchronousWith: component.outputs[0]?.synchronousWith }));
    highlight({ side: 'output', port: name });
  }

  const chooser = (
    <div className={styles.ports}>
      {ports.map((each) => (
        <Button
          key={`${each.side} ${each.port.name}`}
          size="small"
          icon={isErrorOutput(each) ? TriangleAlert : { input: LogIn, output: LogOut }[each.side]}
          aria-pressed={each === shown}
          onClick={() => highlight({ side: each.side, port: each.port.name })}
        >
          {each.port.name}
        </Button>
      ))}
      {definition.allows?.includes('outputs') && (
        <Button size="small" variant="ghost" icon={Plus} onClick={addOutput}>
          Add output
        </Button>
      )}
      <Filter value={filter} onChange={setFilter} />
    </div>
  );
  return (
    <Pane toolbar={chooser}>
      {shown?.side === 'output' && (
        <>
          <OutputSettings key={`settings ${ports.indexOf(shown)}`} output={shown.port as Output} />
          <OutputColumns key={`columns ${ports.indexOf(shown)}`} output={shown.port as Output} filter={filter} />
        </>
      )}
      {shown?.port.externalMetadata && <ExternalColumns {...shown} filter={filter} />}
      {shown?.side === 'input' && <ArrivingColumns title="Arriving columns" port={shown.port.name} filter={filter} />}
      {passing !== undefined && <ArrivingColumns title="Columns that pass through" port={passing} filter={filter} />}
    </Pane>
  );
}

function ArrivingColumns({ title, port, filter }: { title: string; port: string; filter: string }): ReactElement {
  const { view } = useEditing().analysis;
  return (
    <Section title={title}>
      <Table
        label={title}
        rows={view.getVirtualInput(port).columns.filter(({ name }) => passesFilter(name, filter))}
        empty={view.isAttached('input', port) ? 'No columns to show.' : 'Attach a path, and its columns appear here.'}
        keyOf={({ id }) => id}
        placesOf={({ id }) => [{ side: 'input', port, column: id }]}
        columns={[
          { heading: 'Name', cell: ({ name }) => <Name>{name}</Name> },
          { heading: 'Type', cell: ({ type }) => <TypeName>{formatType(type)}</TypeName> },
          { heading: 'From', cell: ({ componentName }) => <Name isMuted>{componentName}</Name> },
        ]}
      />
    </Section>
  );
}
