import type { Column as ModelColumn } from '@millrace/shared/analysis';
import { findByName } from '@millrace/shared/connections';
import { refuse } from '@millrace/shared/editing';
import {
  dt,
  formatType,
  type DataType as ModelType,
  settingsOf,
  typeKinds,
  unboundedText,
} from '@millrace/shared/types';
import { listOf } from '@millrace/shared/wording';
import type { Column, DataType } from './contract/values.ts';

export const typeText = (type: ModelType): DataType => formatType(type) as DataType;

export function parseType(text: string): ModelType {
  const compact = text.replace(/\s/g, '').toUpperCase();
  if (compact === 'DT_WSTR(MAX)') return unboundedText;
  const [, name, settings] = /^(\w+)(?:\((\d+(?:,\d+)*)\))?$/.exec(compact) ?? [];
  const kind = typeKinds.find((candidate) => candidate === name);
  const values = settings?.split(',').map(Number) ?? [];
  if (!kind || values.length > settingsOf(kind).length) {
    refuse(`"${text}" is not a type. Write one such as DT_I4, DT_WSTR(50) or DT_NUMERIC(10,2).`);
  }
  return dt(kind, ...values);
}

export const publicColumn = ({ id, name, type }: ModelColumn): Column => ({
  lineageId: id,
  name,
  type: typeText(type),
});

/** `owner` and `noun` word the refusal: "*Input of Sort* has no *column* named…". */
export function named<Item extends { readonly name: string }>(
  items: readonly Item[],
  name: string,
  owner: string,
  noun: string,
): Item {
  if (items.filter((item) => item.name === name).length > 1) refuse(`${owner} has several ${noun}s named "${name}".`);
  const names = items.map((item) => item.name);
  return (
    findByName(items, name) ?? refuse(`${owner} has no ${noun} named "${name}". It has ${listOf(names, 20) || 'none'}.`)
  );
}

export function findColumn<Item extends { readonly id: string; readonly name: string }>(
  columns: readonly Item[],
  wanted: Column | string,
  owner: string,
): Item {
  if (typeof wanted === 'string') return named(columns, wanted, owner, 'column');
  return (
    columns.find(({ id }) => id === wanted.lineageId) ??
    refuse(`${wanted.name} is not among the columns of ${owner}. Take the column from that port.`)
  );
}
