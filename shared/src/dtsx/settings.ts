import type { Json, Properties } from '../document/index.ts';

/** Properties in the making: one that is undefined is not stored. */
export interface Settings {
  readonly [name: string]: Json | Settings | readonly Settings[] | undefined;
}

export const withoutUndefined = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

export const stored = (settings: Settings): Properties => withoutUndefined(settings) as Properties;

/** Looks a table up backwards: the model's name for what SSIS stores. */
export const nameFor = <Name extends string>(
  table: Readonly<Record<Name, string | number>>,
  code: string | number | undefined,
): Name | undefined => (Object.keys(table) as Name[]).find((name) => String(table[name]) === String(code).trim());

export const unlessEmpty = <Value extends object>(value: Value): Value | undefined =>
  Object.keys(value).length > 0 ? value : undefined;

/** In order of name, which a save and a load leave unchanged. */
export const byName = <Item extends { name: string }>(items: Readonly<Record<string, Item>>): [string, Item][] =>
  Object.entries(items).sort(([, a], [, b]) => a.name.localeCompare(b.name, 'en', { numeric: true }));

export const defaultLcid = 1033;

/** -1 and 0 stand for the locale of whatever contains it. */
export const lcidIn = (text: string | undefined): number | undefined =>
  /^[1-9]\d{0,8}$/.test(text ?? '') ? Number(text) : undefined;
