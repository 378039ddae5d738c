import { dataFlow } from '../../tasks/data-flow/dtsx.ts';
import { executePackage } from '../../tasks/execute-package/dtsx.ts';
import { executeSql } from '../../tasks/execute-sql/dtsx.ts';
import { expression } from '../../tasks/expression/dtsx.ts';
import { forLoop } from '../../tasks/for-loop/dtsx.ts';
import { foreachFile } from '../../tasks/foreach-file/dtsx.ts';
import { foreachRow } from '../../tasks/foreach-row/dtsx.ts';
import { sequence } from '../../tasks/sequence/dtsx.ts';
import type { TaskMapping } from './mapping.ts';

export const mappings: readonly TaskMapping[] = [
  dataFlow,
  executeSql,
  expression,
  executePackage,
  sequence,
  foreachFile,
  foreachRow,
  forLoop,
];
