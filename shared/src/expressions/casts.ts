import { type DataType, type TypeKind, typeKinds } from '../types/index.ts';

const kinds = (names: string): TypeKind[] => typeKinds.filter((kind) => names.split(' ').includes(kind.slice(3)));

const integersAndFloats = 'I1 I2 I4 I8 UI1 UI2 UI4 UI8 R4 R8';
const numbers = `${integersAndFloats} CY DECIMAL NUMERIC BOOL`;
const strings = 'STR WSTR';
const times = 'DBDATE DBTIME DBTIME2 DBTIMESTAMP DBTIMESTAMP2 DBTIMESTAMPOFFSET';
const dayCounts = 'DBDATE DBTIME DBTIMESTAMP';

/** SSIS's chart of legal casts, from the kinds on the left to those on the right. */
const chart: readonly (readonly [from: TypeKind[], to: readonly TypeKind[]])[] = [
  [kinds(strings), typeKinds],
  [kinds(numbers), kinds(`${numbers} ${strings}`)],
  [kinds('I1 I2 I4 UI1 UI2 UI4 R4 R8'), kinds(`DATE ${dayCounts}`)],
  [kinds('I4 UI4 I8 UI8'), kinds('BYTES')],
  [kinds('I8 UI8'), kinds('FILETIME')],
  [kinds('BOOL NUMERIC'), kinds('DATE')],
  [kinds('DECIMAL'), kinds(dayCounts)],
  [kinds('DATE'), kinds(`${integersAndFloats} NUMERIC BOOL`)],
  [kinds(`${times} DATE FILETIME`), kinds(`${times} DATE FILETIME ${strings}`)],
  [kinds('FILETIME'), kinds('I8 UI8')],
  [kinds('GUID'), kinds(`BYTES ${strings}`)],
  [kinds('BYTES'), kinds(`R4 UI4 I8 UI8 GUID IMAGE TEXT NTEXT ${strings}`)],
  [kinds('IMAGE'), kinds('BYTES TEXT NTEXT')],
  [kinds('TEXT'), kinds('STR IMAGE NTEXT')],
  [kinds('NTEXT'), kinds('WSTR IMAGE TEXT')],
];

/** Whether SSIS allows the cast. A kind can always be cast to itself, with other settings. */
export const canCast = (from: DataType, to: DataType): boolean =>
  from.kind === to.kind || chart.some(([sources, targets]) => sources.includes(from.kind) && targets.includes(to.kind));
