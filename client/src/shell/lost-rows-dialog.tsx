import type { ReactElement } from 'react';
import {
  abandonStart,
  edit,
  outputsLosingRows,
  runDroppingRows,
  showPanel,
  useDesigner,
  useRuns,
} from '../state/index.ts';
import { Button, Dialog } from '../ui/index.ts';

function cancel(): void {
  abandonStart();
  showPanel('problems');
}

function Question(): ReactElement {
  const analysis = useDesigner((state) => state.analysis);
  const outputs = outputsLosingRows(analysis);

  function dropAndRun(): void {
    const dropped = edit((transaction) => {
      for (const { component, port } of outputs) transaction.component(component).output(port).setDropsRows(true);
    });
    if (dropped) void runDroppingRows();
  }

  return (
    <Dialog
      title="Some rows go nowhere"
      description="These outputs have no path, so a run would count their rows and store them nowhere."
      onClose={cancel}
      footer={
        <>
          <Button onClick={cancel}>Cancel</Button>
          <Button onClick={runDroppingRows}>Run this once</Button>
          <Button variant="primary" onClick={dropAndRun}>
            Always drop them, and run
          </Button>
        </>
      }
    >
      <ul aria-label="Outputs with no path">
        {outputs.map(({ component, port }) => (
          <li key={`${component} ${port}`}>
            {port} of <strong>{analysis.components.get(component)?.component.name}</strong>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

/** Comes between Run and the run, while some output loses rows that the user has not said to drop. */
export function LostRowsDialog(): ReactElement | null {
  return useRuns((state) => state.waiting?.on === 'lostRows') ? <Question /> : null;
}
