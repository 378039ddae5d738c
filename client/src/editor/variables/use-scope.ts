import { type Id, type VisibleVariable, visibleVariables } from '@millrace/shared/document';
import type { ExpressionScope } from '@millrace/shared/expressions';
import { useMemo } from 'react';
import { useDesigner, useDocument } from '../../state/index.ts';

interface VariableScope extends ExpressionScope {
  readonly variables: readonly VisibleVariable[];
}

/** What an expression can read in a task, or in the package. It stays the same object while its variables do. */
export function useScope(taskId: Id | undefined): VariableScope {
  const workspace = useDesigner(({ environment }) => environment.workspace);
  const variables = JSON.stringify(visibleVariables(useDocument(), workspace, taskId));
  return useMemo(() => ({ columns: [], variables: JSON.parse(variables) }), [variables]);
}
