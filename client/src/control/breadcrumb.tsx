import { dataFlowIds } from '@millrace/shared/document';
import { ChevronRight, Network } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { showFlow, useDesigner } from '../state/index.ts';
import { Button, Select } from '../ui/index.ts';
import { leaveFlow } from './actions.ts';
import styles from './control.module.css';
import { optionsForTasks } from './wording.ts';

/** Says which canvas is shown, and leads to the others. */
export function Breadcrumb(): ReactElement {
  const flowId = useDesigner((state) => (state.isControlFlowShown ? undefined : state.flowId));
  const names = useDesigner(
    useShallow(({ history: { present } }) =>
      Object.fromEntries(optionsForTasks(present, dataFlowIds(present)).map(({ value, label }) => [value, label])),
    ),
  );
  const options = Object.entries(names).map(([value, label]) => ({ value, label }));
  return (
    <nav className={styles.trail} aria-label="Breadcrumb">
      {flowId === undefined ? (
        <span aria-current="page">Control flow</span>
      ) : (
        <Button size="small" variant="ghost" icon={Network} title="The tasks around this data flow" onClick={leaveFlow}>
          Control flow
        </Button>
      )}
      {(flowId !== undefined || options.length > 1) && <ChevronRight size={14} aria-hidden />}
      {options.length > 1 ? (
        <Select
          className={styles.flows}
          aria-label="Data flow"
          placeholder="Go to a data flow…"
          value={flowId}
          options={options}
          onChange={showFlow}
        />
      ) : (
        flowId !== undefined && <span aria-current="page">{names[flowId]}</span>
      )}
    </nav>
  );
}
