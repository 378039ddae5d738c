import {
  codePages,
  type DataType,
  dt,
  normalizeType,
  type TypeKind,
  typeFault,
  unboundedText,
} from '../types/index.ts';
import { integerIn } from './xml/element.ts';

/** A type's name on a pipeline column, and its number on a file's or a cache's. */
const spellings: Record<TypeKind, readonly [name: string, code: number]> = {
  DT_BOOL: ['bool', 11],
  DT_I1: ['i1', 16],
  DT_I2: ['i2', 2],
  DT_I4: ['i4', 3],
  DT_I8: ['i8', 20],
  DT_UI1: ['ui1', 17],
  DT_UI2: ['ui2', 18],
  DT_UI4: ['ui4', 19],
  DT_UI8: ['ui8', 21],
  DT_R4: ['r4', 4],
  DT_R8: ['r8', 5],
  DT_CY: ['cy', 6],
  DT_DECIMAL: ['decimal', 14],
  DT_NUMERIC: ['numeric', 131],
  DT_STR: ['str', 129],
  DT_WSTR: ['wstr', 130],
  DT_TEXT: ['text', 302],
  DT_NTEXT: ['nText', 303],
  DT_BYTES: ['bytes', 128],
  DT_IMAGE: ['image', 301],
  DT_GUID: ['guid', 72],
  DT_DATE: ['date', 7],
  DT_DBDATE: ['dbDate', 133],
  DT_DBTIME: ['dbTime', 134],
  DT_DBTIME2: ['dbTime2', 145],
  DT_DBTIMESTAMP: ['dbTimeStamp', 135],
  DT_DBTIMESTAMP2: ['dbTimeStamp2', 304],
  DT_DBTIMESTAMPOFFSET: ['dbTimeStampOffset', 146],
  DT_FILETIME: ['filetime', 64],
};

const kinds = new Map(
  Object.entries(spellings).flatMap(([kind, names]) =>
    [kind, ...names].map((name) => [String(name).toLowerCase(), kind as TypeKind]),
  ),
);

const typeName = ({ kind }: DataType): string => spellings[kind][0];
export const typeCode = ({ kind }: DataType): number => spellings[kind][1];

type TypeText = Partial<Record<'dataType' | 'length' | 'precision' | 'scale' | 'codePage', string>>;

/** In any of the spellings. Providers report settings that SSIS itself would refuse; those get the widest type. */
export function readType({ dataType = '', length, precision, scale, codePage }: TypeText): DataType {
  const kind = kinds.get(dataType.toLowerCase());
  if (!kind) return unboundedText;
  const type = normalizeType({
    kind,
    length: integerIn(length) ?? 0,
    precision: integerIn(precision),
    scale: integerIn(scale),
    codePage: codePages.find((known) => known === integerIn(codePage)) ?? 1252,
  });
  if (!typeFault(type)) return type;
  if (kind === 'DT_WSTR' || kind === 'DT_STR') return unboundedText;
  if (kind === 'DT_BYTES') return dt('DT_IMAGE');
  return kind === 'DT_NUMERIC' ? dt(kind, 38, 10) : dt(kind);
}

export const longestText = 4000;

export const lengthOf = ({ kind, length }: DataType): number | undefined =>
  kind === 'DT_WSTR' ? (length ?? longestText) : length;

export const typeAttributes = (type: DataType): Record<keyof TypeText, string | number | undefined> => ({
  dataType: typeName(type),
  length: lengthOf(type),
  precision: type.precision,
  scale: type.scale || undefined,
  codePage: type.codePage,
});
