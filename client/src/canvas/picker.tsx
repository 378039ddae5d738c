import type { ComponentDefinition, Role } from '@millrace/shared/components';
import type { Position } from '@millrace/shared/document';
import { Popover } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { focusPane, shownFlow, useDesigner } from '../state/index.ts';
import { type Choice, Chooser, ComponentIcon } from '../ui/index.ts';
import { addComponent, canBePlaced, type Placement, placementBySelection } from './adding.ts';
import styles from './dialogs.module.css';
import { matching, roleHeadings } from './tools.ts';

interface Picking {
  readonly placement: Placement;
  /** In the window. */
  readonly point: Position;
}

const usePicking = create<{ readonly picking?: Picking }>(() => ({}));

/** Beside the selected node, or else near the top of the canvas. */
function pointBySelection(): Position {
  const node = document
    .querySelector('.react-flow__node.selected, .react-flow__edge.selected')
    ?.getBoundingClientRect();
  if (node) return { x: node.right + 16, y: node.y };
  const { x = 0, y = 0, width = 0 } = document.querySelector('.react-flow')?.getBoundingClientRect() ?? {};
  return { x: x + width / 3, y: y + 56 };
}

/** Asks which component to add, and offers only those that can go there. */
export const openPicker = (placement = placementBySelection(), point = pointBySelection()): void =>
  usePicking.setState({ picking: { placement, point } });

/** What is likeliest comes first: error rows are mostly written somewhere. */
function rolesFor({ port }: Placement): Role[] {
  const outputs = port?.side === 'output' ? shownFlow(useDesigner.getState())?.components[port.component]?.outputs : [];
  const isError = outputs?.some(({ name, isErrorOut }) => isErrorOut && name === port?.port);
  return isError ? ['destination', 'transform'] : ['source', 'transform', 'destination'];
}

function close(): void {
  usePicking.setState({ picking: undefined });
  focusPane('canvas');
}

function Choices({ placement }: Pick<Picking, 'placement'>): ReactElement {
  const [query, setQuery] = useState('');
  const definitions = useDesigner((state) => state.environment.components);
  const fitting = matching(
    definitions.filter((definition) => canBePlaced(definition, placement)),
    query,
  );
  const choiceOf = (definition: ComponentDefinition): Choice => ({
    label: definition.title,
    icon: <ComponentIcon definition={definition} size={15} />,
    detail: definition.summary,
    run: () => addComponent(definition, placement),
  });
  const groups = rolesFor(placement).map((role) => [
    roleHeadings[role],
    fitting.filter((each) => each.role === role).map(choiceOf),
  ]);
  return (
    <Chooser
      label="Add a component"
      nothing="No such component can go here. Try a word for what it does, such as join."
      query={query}
      groups={Object.fromEntries(groups)}
      onQuery={setQuery}
      onChoose={({ run }) => {
        run();
        close();
      }}
    />
  );
}

export function Picker(): ReactNode {
  const picking = usePicking((state) => state.picking);
  if (!picking) return null;
  return (
    <Popover.Root open onOpenChange={close}>
      <Popover.Anchor style={{ position: 'fixed', left: picking.point.x, top: picking.point.y }} />
      <Popover.Portal>
        <Popover.Content
          className={styles.picker}
          aria-label="Add a component"
          side="right"
          align="start"
          collisionPadding={8}
        >
          <Choices placement={picking.placement} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
