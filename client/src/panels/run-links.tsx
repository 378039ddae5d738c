import type { Id } from '@millrace/shared/document';
import type { ReactNode } from 'react';
import { openPackage, reveal, useComponentAnalysis, useDesigner, useWorkspace } from '../state/index.ts';
import { Button, toast } from '../ui/index.ts';

// What has since been deleted is only named, by the name that it had in the run.

interface LinkProps {
  readonly id: Id;
  readonly nameInRun: string | undefined;
}

export function ComponentLink({ id, nameInRun }: LinkProps): ReactNode {
  const name = useComponentAnalysis(id)?.component.name;
  if (name === undefined) return nameInRun;
  return (
    <Button variant="link" onClick={() => reveal({ component: id })}>
      {name}
    </Button>
  );
}

export function TaskLink({ id, nameInRun }: LinkProps): ReactNode {
  const name = useDesigner(({ history }) => history.present.tasks[id]?.name);
  if (name === undefined) return nameInRun;
  return (
    <Button variant="link" onClick={() => reveal({ task: id })}>
      {name}
    </Button>
  );
}

interface CalledLinkProps {
  readonly file: string;
  readonly name: string;
  readonly task?: Id;
  readonly component?: Id;
}

/** Opens a package that the run called, at a task or a component if one is given. */
export function CalledLink({ file, name, task, component }: CalledLinkProps): ReactNode {
  const isThere = useWorkspace(({ packages }) => packages.includes(file));
  async function open(): Promise<void> {
    await openPackage(file);
    const { file: opened, history, analysis } = useDesigner.getState();
    if (opened !== file || task === undefined) return;
    if (component ? analysis.components.has(component) : history.present.tasks[task]) reveal({ task, component });
    else toast(`${name} is no longer in this package.`);
  }
  if (!isThere) return name;
  return (
    <Button variant="link" title={`Open ${file}`} onClick={open}>
      {name}
    </Button>
  );
}
