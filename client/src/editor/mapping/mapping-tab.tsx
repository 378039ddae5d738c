import { ArrowLeftRight, Ellipsis, ListPlus, Sparkles, Unlink, WandSparkles } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { showRepair } from '../../repair/index.ts';
import { Button, EmptyState, IconButton, Menu, type MenuItem, passesFilter, toast } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { Filter, Toolbar } from '../controls/pane.tsx';
import { useFilter } from '../controls/use-filter.ts';
import { mappedPorts, type SidedPort } from '../layout.ts';
import { Board } from './board.tsx';
import styles from './mapping.module.css';
import { type Bank, type End, type MappingModel, mappingModel } from './model.ts';

/** No component maps more than one port. */
export function MappingTab(): ReactElement {
  const { component, definition } = useEditing().analysis;
  const [sided] = useMemo(() => mappedPorts(component), [component]);
  if (!sided?.port.externalMetadata?.columns.length) {
    return (
      <EmptyState icon={ArrowLeftRight} title="No columns to map yet">
        {definition.describe
          ? 'Finish the Connection Properties tab, and the columns appear here.'
          : 'Attach a path, and its columns appear here.'}
      </EmptyState>
    );
  }
  return <PortMapping key={sided.port.name} sided={sided} />;
}

/** A column that passes the filter brings along what it is mapped to. */
function visibleEnds({ ends, links }: MappingModel, filter: string, unmappedOnly: boolean): Record<Bank, End[]> {
  const passes = ({ name }: End): boolean => passesFilter(name, filter);
  const endsOf = (some: typeof links): Set<End> => new Set(some.flatMap(({ left, right }) => [left, right]));
  const linked = endsOf(links);
  const brought = endsOf(links.filter(({ left, right }) => passes(left) || passes(right)));
  const isVisible = (end: End): boolean => (linked.has(end) ? !unmappedOnly && brought.has(end) : passes(end));
  return { left: ends.left.filter(isVisible), right: ends.right.filter(isVisible) };
}

function PortMapping({ sided }: { readonly sided: SidedPort }): ReactElement {
  const { analysis, focus, change } = useEditing();
  const { side, port } = sided;
  const model = useMemo(() => mappingModel(analysis, sided), [analysis, sided]);
  const [filter, setFilter] = useFilter();
  const [narrowedAt, setNarrowedAt] = useState<{ focus: unknown }>();
  const unmappedOnly = narrowedAt !== undefined && narrowedAt.focus === focus;

  const visible = useMemo(() => visibleEnds(model, filter, unmappedOnly), [model, filter, unmappedOnly]);
  const externals = model.ends[model.externalBank];
  const unmappedIds = externals.map(({ id }) => id).filter((id) => !port.externalMetadata?.mappings[id]);

  const propose = (): void =>
    showRepair({ dialog: 'mapping', place: { component: analysis.id, side, port: port.name } });

  function autoMap(): void {
    change((component) => {
      if (component.port(side, port.name).autoMap() > 0) return;
      if (unmappedIds.length > 0) propose();
      else toast('Every column is mapped.');
    });
  }

  const readRest: MenuItem = {
    label: 'Add output columns for the rest',
    icon: ListPlus,
    disabled: unmappedIds.length === 0,
    onSelect: () => change((component) => component.output(port.name).addColumnsFor(unmappedIds)),
  };
  const more: MenuItem[] = [
    { label: 'Map the remaining columns…', icon: Sparkles, onSelect: propose },
    ...(side === 'output' && analysis.definition.allows?.includes('outputColumns') ? [readRest] : []),
    { label: 'Remove all mappings', icon: Unlink, onSelect: () => change(model.unmap(model.links)) },
  ];
  return (
    <>
      <Toolbar>
        <Filter value={filter} onChange={setFilter} />
        <Button icon={WandSparkles} onClick={autoMap}>
          Auto-map
        </Button>
        <Button aria-pressed={unmappedOnly} onClick={() => setNarrowedAt(unmappedOnly ? undefined : { focus })}>
          Unmapped only
        </Button>
        <span className={styles.count} role="status">
          {model.links.length} of {externals.length} mapped
        </span>
        <Menu trigger={<IconButton icon={Ellipsis} label="More ways to map" />} items={more} />
      </Toolbar>
      <Board model={model} visible={visible} />
    </>
  );
}
