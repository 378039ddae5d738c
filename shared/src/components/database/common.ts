import * as z from 'zod';
import type { ComponentView } from '../../analysis/component-view.ts';
import { connectionKindOf, countMarkers } from '../../connections/index.ts';
import { field } from '../../fields/index.ts';
import { errorCodesFrom } from '../../plan/index.ts';
import type { FailureSite } from '../definition.ts';
import { mappedFailureSites } from '../destinations.ts';

/** Those of SSIS's OLE DB components. */
export const codes = errorCodesFrom(-1071607689);

export const commandTimeout = field(z.int().min(0).max(2_000_000).default(0), {
  label: 'Command timeout (seconds)',
  help: 'The longest wait for the database at any one step. 0 waits for as long as it takes.',
  advanced: true,
});

/** What counts as a string or a comment depends on the database. */
export const markersIn = (sql: string, { connection }: ComponentView<unknown>): number =>
  countMarkers(sql, connectionKindOf(connection?.kind ?? '') ?? {});

export const wholeRow = { side: 'input', port: 'Input' } as const;

export const rejectionSites = (view: ComponentView<unknown>): FailureSite[] => [
  { ...wholeRow, label: 'Rows that the database rejects', canTruncate: false },
  ...mappedFailureSites(view),
];
