import type { Formula } from '@millrace/shared/analysis';
import type { ReactNode } from 'react';
import { Remark } from '../controls/labelled.tsx';

/** What a formula gives with the variables' starting values, once the engine has said. */
export function FormulaValue({ formula }: { readonly formula: Formula | undefined }): ReactNode {
  const answer = formula?.answer;
  if (!answer) return null;
  return 'error' in answer ? <Remark fault={answer.error} /> : <Remark help={`For now: ${answer.value ?? 'NULL'}`} />;
}
