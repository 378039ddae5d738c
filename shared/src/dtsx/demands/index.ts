import type { Environment } from '../../analysis/index.ts';
import { dataFlowIds, graphOf, type PackageDocument, seededIds } from '../../document/index.ts';
import { Transaction } from '../../editing/index.ts';
import { arrangeFlow } from '../../layout/index.ts';
import { spellOutCasts, standInForErrorColumns } from './expressions.ts';
import { insertConversion, insertSort } from './inputs.ts';
import { Preparation } from './preparation.ts';
import { emptyReplacedTables } from './replacing.ts';

function prepareFlow(work: Preparation): void {
  const { order } = graphOf(work.flow);
  for (const id of order) {
    for (const { name } of work.edit.component(id).value.inputs) {
      insertConversion(work, id, name);
      insertSort(work, id, name);
    }
    spellOutCasts(work, id);
    standInForErrorColumns(work, id);
  }
  emptyReplacedTables(work);
  if (graphOf(work.flow).order.length === order.length) return;
  for (const [id, position] of arrangeFlow(work.flow)) work.edit.moveComponent(id, position);
}

/**
 * The package with what SSIS demands and Millrace does without: Data Conversions, Sorts, written casts, and tasks that
 * empty tables. It gives the same rows. Each note tells of one addition, and of any way in which it behaves otherwise.
 */
export function prepareForSsis(
  document: PackageDocument,
  environment: Environment,
): { document: PackageDocument; notes: string[] } {
  const edit = new Transaction(document, { ...environment, memo: new Map() }, seededIds('prepared for SSIS'));
  const notes: string[] = [];
  for (const flowId of dataFlowIds(document)) prepareFlow(new Preparation(edit, flowId, notes));
  return { document: edit.document, notes };
}
