import type { Diagnostic } from '@millrace/shared/analysis';
import type { ReactElement } from 'react';
import { ProblemCard } from '../../editor/problem-card.tsx';
import { reveal, useDesigner } from '../../state/index.ts';

export function Problems({ diagnostics }: { readonly diagnostics: readonly Diagnostic[] }): ReactElement {
  const attended = useDesigner(({ focus }) => focus);
  return <ProblemCard diagnostics={diagnostics} attended={attended} onGoTo={reveal} />;
}
