import * as z from 'zod';
import { kindRules, type SettingRange, type TypeFamily, type TypeKind, type TypeSetting, typeKinds } from './kinds.ts';

/** An SSIS column type. Settings that the kind does not take are absent. */
export interface DataType {
  readonly kind: TypeKind;
  readonly length?: number;
  readonly precision?: number;
  readonly scale?: number;
  readonly codePage?: number;
}

/** Checks the shape only, so that a file with a setting out of range still opens and can be mended. */
export const dataTypeSchema: z.ZodType<DataType> = z.strictObject({
  kind: z.enum(typeKinds),
  length: z.number().optional(),
  precision: z.number().optional(),
  scale: z.number().optional(),
  codePage: z.number().optional(),
});

const settingLabels: Readonly<Record<TypeSetting, string>> = {
  length: 'length',
  precision: 'precision',
  scale: 'scale',
  codePage: 'code page',
};
const allSettings = Object.keys(settingLabels) as readonly TypeSetting[];

/** The Windows code pages that SQL Server collations use, and UTF-8. */
export const codePages: readonly number[] = [
  437, 850, 874, 932, 936, 949, 950, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258, 20127, 28591, 65001,
];

/**
 * Text with no limit, such as PostgreSQL's `text`. It is a DT_WSTR without a length and not a DT_NTEXT, which
 * expressions treat as a BLOB: LEN would count its bytes.
 */
export const unboundedText: DataType = { kind: 'DT_WSTR' };

export const isUnboundedText = (type: DataType): boolean => type.kind === 'DT_WSTR' && type.length === undefined;

export const familyOf = (type: DataType): TypeFamily => kindRules[type.kind].family;

export const isNumeric = (type: DataType): boolean => ['integer', 'float', 'decimal'].includes(familyOf(type));

export const isTemporal = (type: DataType): boolean => ['date', 'time', 'timestamp'].includes(familyOf(type));

export const settingsOf = (kind: TypeKind): [TypeSetting, SettingRange][] =>
  Object.entries(kindRules[kind].settings ?? {}) as [TypeSetting, SettingRange][];

/** Builds a type from its settings in cast order: `dt('DT_NUMERIC', 10, 2)`. Those left out get their initial value. */
export function dt(kind: TypeKind, ...values: number[]): DataType {
  const settings = settingsOf(kind).map(([setting, range], index) => [setting, values[index] ?? range.initial]);
  return { kind, ...Object.fromEntries(settings) };
}

/** Why SSIS would refuse this combination of settings, if it would. A setting of 0 counts as absent. */
export function typeFault(type: DataType): string | undefined {
  for (const setting of allSettings) {
    const range = kindRules[type.kind].settings?.[setting];
    const value = type[setting] ?? 0;
    const label = settingLabels[setting];
    if (!range && value !== 0) return `${type.kind} takes no ${label}.`;
    if (!range || isUnboundedText(type)) continue;
    if (setting === 'codePage' && !codePages.includes(value)) {
      return `${type.kind} needs a known code page, such as 1252 or 65001, not ${value}.`;
    }
    if (!Number.isInteger(value) || value < range.min || value > range.max) {
      return `${type.kind} needs a ${label} from ${range.min} to ${range.max}, not ${value}.`;
    }
  }
  if (type.precision && (type.scale ?? 0) > type.precision) {
    return `${type.kind} cannot have a scale (${type.scale}) above its precision (${type.precision}).`;
  }
  return undefined;
}

/** The same type, with exactly the settings that its kind takes. */
export const normalizeType = (type: DataType): DataType =>
  isUnboundedText(type)
    ? unboundedText
    : dt(type.kind, ...settingsOf(type.kind).map(([setting]) => type[setting] ?? 0));

export const sameType = (a: DataType, b: DataType): boolean =>
  a === b || (a.kind === b.kind && allSettings.every((setting) => (a[setting] ?? 0) === (b[setting] ?? 0)));

/** `DT_NUMERIC(10,2)` */
export function formatType(type: DataType): string {
  if (isUnboundedText(type)) return 'DT_WSTR(max)';
  const values = settingsOf(type.kind).map(([setting]) => type[setting] ?? 0);
  return values.length === 0 ? type.kind : `${type.kind}(${values.join(',')})`;
}
