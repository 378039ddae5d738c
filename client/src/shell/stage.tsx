import { dataFlowIds } from '@millrace/shared/document';
import { ReactFlowProvider } from '@xyflow/react';
import { FileWarning, Package, Workflow } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Canvas } from '../canvas/index.ts';
import { RunChip } from '../panels/index.ts';
import {
  followLocation,
  showDialog,
  showFlow,
  shownFlow,
  useDesigner,
  useDocument,
  useOpening,
} from '../state/index.ts';
import { Button, ContextMenu, EmptyState, Select } from '../ui/index.ts';
import { Boundary } from './boundary.tsx';
import { commands, isEnabled } from './commands.ts';
import styles from './designer.module.css';
import { shortcutOf } from './shortcuts.ts';

const { edit, preview, connect, refresh, rename, selectAll, fit, tidy } = commands;
const menuCommands = [edit, preview, connect, refresh, rename, commands.delete, selectAll, fit, tidy];

function FlowSwitcher(): ReactNode {
  const document = useDocument();
  const flowId = useDesigner((state) => state.flowId);
  const options = dataFlowIds(document).map((value) => ({ value, label: document.tasks[value]?.name ?? value }));
  if (options.length < 2) return null;
  return (
    <Select className={styles.flows} aria-label="Data flow" value={flowId} options={options} onChange={showFlow} />
  );
}

/** The canvas, with its menu and all that floats over it. */
export function Stage(): ReactElement {
  const flow = useDesigner(shownFlow);
  const flowId = useDesigner((state) => state.flowId);
  // Which commands apply depends on the selection.
  useDesigner((state) => state.selection);
  const items = menuCommands
    .filter((command) => isEnabled(command))
    .map((command) => ({ ...command, shortcut: shortcutOf(command), onSelect: command.run }));
  return (
    <ContextMenu items={items}>
      <section className={styles.stage} aria-label="Canvas" data-pane="canvas" tabIndex={-1}>
        <div className={styles.floating}>
          <FlowSwitcher />
          <RunChip />
        </div>
        <Boundary key={flowId}>
          <ReactFlowProvider>
            {flow ? <Canvas flow={flow} /> : <EmptyState icon={Workflow} title="This package has no data flow" />}
          </ReactFlowProvider>
        </Boundary>
      </section>
    </ContextMenu>
  );
}

/** Stands in for the designer while no package is open. */
export function NothingOpen(): ReactNode {
  const { isLoading, failure } = useOpening();
  if (isLoading) return null;
  if (!failure) {
    const create = (
      <Button variant="primary" onClick={() => showDialog('newPackage')}>
        Create a package
      </Button>
    );
    return (
      <EmptyState icon={Package} title="This workspace has no packages" action={create}>
        A package holds a data flow: where rows come from, what happens to them, and where they go.
      </EmptyState>
    );
  }
  const { file, message, isDamaged } = failure;
  const actions = (
    <>
      <Button onClick={followLocation}>Try again</Button>
      {file && <Button onClick={() => showDialog('packages')}>Open another package</Button>}
    </>
  );
  return (
    <EmptyState icon={FileWarning} title={`${file ?? 'The workspace'} cannot be opened`} action={actions}>
      <p role="alert">{message}</p>
      {isDamaged && <p>The file has been left as it is. Mend it in a text editor, or restore it from git.</p>}
    </EmptyState>
  );
}
