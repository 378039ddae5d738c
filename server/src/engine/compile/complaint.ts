import type { Guard } from '@millrace/shared/plan';
import type { Value } from '@millrace/shared/types';
import type { Component } from '../flow.ts';
import { quoteText } from '../sql.ts';

/** What is wrong with a row. It travels as JSON in one VARCHAR, which is NULL for every good row. */
export interface Complaint {
  readonly component: Component;
  readonly code: number;
  /** SSIS's ErrorColumn: 0 when the whole row is at fault. */
  readonly column: number;
  readonly columnName: string | null;
  readonly value: Value;
  readonly reason: string;
}

/** SQL for a complaint, and a cheap test that is false for nearly every row without one. */
export interface Objection {
  readonly when: string;
  readonly complaint: string;
}

/** `code`, `value` and `reason` are SQL. */
export function complaintSql(
  component: Component,
  column: Guard['column'],
  { code, value = 'NULL', reason }: { code: string; value?: string; reason: string },
): string {
  const fixed = JSON.stringify({ component, column: column?.number ?? 0, columnName: column?.name ?? null });
  const opening = quoteText(`${fixed.slice(0, -1)},`);
  return `${opening} || substr(CAST(json_object('code', ${code}, 'value', ${value}, 'reason', ${reason}) AS VARCHAR), 2)`;
}

export const complaintField = (complaint: string, field: Exclude<keyof Complaint, 'component'>): string =>
  `json_extract_string(${complaint}, '$.${field}')`;

export const parseComplaint = (text: string): Complaint => JSON.parse(text) as Complaint;
