import { ReactFlowProvider } from '@xyflow/react';
import { FileWarning, Package } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Canvas } from '../canvas/index.ts';
import { Breadcrumb, ControlCanvas } from '../control/index.ts';
import { RunChip } from '../panels/index.ts';
import { followLocation, showDialog, shownFlow, useDesigner, useOpening } from '../state/index.ts';
import { Button, ContextMenu, EmptyState } from '../ui/index.ts';
import { Boundary } from './boundary.tsx';
import styles from './designer.module.css';
import { canvasMenuItems } from './menus.ts';

/** The canvas, of a data flow or of the tasks, with its menu and all that floats over it. */
export function Stage(): ReactElement {
  const flow = useDesigner(shownFlow);
  const canvas = useDesigner((state) => (state.isControlFlowShown ? state.handlerId : state.flowId));
  return (
    <ContextMenu items={canvasMenuItems}>
      <section className={styles.stage} aria-label="Canvas" data-pane="canvas" tabIndex={-1}>
        <div className={styles.floating}>
          <Breadcrumb />
          <RunChip />
        </div>
        <Boundary key={canvas}>
          <ReactFlowProvider>{flow ? <Canvas flow={flow} /> : <ControlCanvas />}</ReactFlowProvider>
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
