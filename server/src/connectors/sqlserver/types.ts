import {
  codePages,
  type DataType,
  dt,
  familyOf,
  fractionDigits,
  type TypeKind,
  unboundedText,
} from '@millrace/shared/types';
import { asText, decimalSize, type Typing } from '../typing.ts';

/** A type as the server reports it. */
interface ServerType {
  /** Without its arguments. For a CLR type, its own name. */
  readonly name: string;
  readonly isClr?: boolean;
  /** In bytes, and -1 for the (max) types. */
  readonly maxLength: number;
  readonly precision: number;
  readonly scale: number;
  readonly codePage?: number;
}

const plainKinds = new Map<string, TypeKind>([
  ['bit', 'DT_BOOL'],
  ['tinyint', 'DT_UI1'],
  ['smallint', 'DT_I2'],
  ['int', 'DT_I4'],
  ['bigint', 'DT_I8'],
  ['real', 'DT_R4'],
  ['float', 'DT_R8'],
  ['money', 'DT_CY'],
  ['smallmoney', 'DT_CY'],
  ['uniqueidentifier', 'DT_GUID'],
  ['date', 'DT_DBDATE'],
  ['datetime', 'DT_DBTIMESTAMP'],
  ['smalldatetime', 'DT_DBTIMESTAMP'],
  ['ntext', 'DT_NTEXT'],
  ['xml', 'DT_NTEXT'],
  ['image', 'DT_IMAGE'],
]);

const scaledKinds = new Map<string, TypeKind>([
  ['time', 'DT_DBTIME2'],
  ['datetime2', 'DT_DBTIMESTAMP2'],
  ['datetimeoffset', 'DT_DBTIMESTAMPOFFSET'],
]);

const notes = new Map([
  ['datetime', 'SQL Server rounds what is stored in it to a 300th of a second.'],
  ['smalldatetime', 'SQL Server rounds what is stored in it to the minute.'],
]);

const utf8 = 65001;

function sizedTyping({ name, isClr, maxLength, precision, scale, codePage = 0 }: ServerType): Typing {
  const isMax = maxLength < 0;
  const sized = (length: number): string => `${name}(${isMax ? 'max' : length})`;
  const bytes = isMax || maxLength > 8000 ? dt('DT_IMAGE') : dt('DT_BYTES', maxLength);
  const page = codePages.includes(codePage) ? codePage : utf8;
  if (isClr) return { type: bytes, note: `${name} is a CLR type, so it is read and written as its bytes.` };
  switch (name) {
    case 'decimal':
    case 'numeric':
      return { type: dt('DT_NUMERIC', precision, scale), nativeType: `${name}(${precision},${scale})` };
    case 'char':
    case 'varchar':
      return { type: isMax ? dt('DT_TEXT', page) : dt('DT_STR', maxLength, page), nativeType: sized(maxLength) };
    case 'nchar':
    case 'nvarchar':
    case 'sysname':
      return { type: isMax ? unboundedText : dt('DT_WSTR', maxLength / 2), nativeType: sized(maxLength / 2) };
    case 'text':
      return { type: dt('DT_TEXT', page) };
    case 'binary':
    case 'varbinary':
      return { type: bytes, nativeType: sized(maxLength) };
    case 'timestamp':
    case 'rowversion':
      return { type: dt('DT_BYTES', 8), nativeType: 'rowversion', computed: true };
    default:
      return asText(name, name === 'sql_variant' ? dt('DT_WSTR', 4000) : unboundedText);
  }
}

/** Follows SSIS's mapping through OLE DB. */
export function describeType(serverType: ServerType): Typing {
  const { name, scale } = serverType;
  const [plain, scaled, note] = [plainKinds.get(name), scaledKinds.get(name), notes.get(name)];
  if (plain) return { type: dt(plain), nativeType: name, ...(note && { note }) };
  if (scaled) return { type: dt(scaled, scale), nativeType: `${name}(${scale})` };
  return { nativeType: name, ...sizedTyping(serverType) };
}

const namedKinds: Partial<Record<TypeKind, string>> = {
  DT_BOOL: 'bit',
  DT_UI1: 'tinyint',
  DT_I1: 'smallint',
  DT_I2: 'smallint',
  DT_UI2: 'int',
  DT_I4: 'int',
  DT_UI4: 'bigint',
  DT_I8: 'bigint',
  DT_R4: 'real',
  DT_R8: 'float',
  DT_CY: 'money',
  DT_GUID: 'uniqueidentifier',
  DT_DBDATE: 'date',
};

/** The type that holds every value of this one. DT_DBTIMESTAMP becomes datetime2(3), since datetime would round it. */
export function nativeTypeOf(type: DataType): string {
  const named = namedKinds[type.kind];
  if (named) return named;
  const length = type.length || 'max';
  switch (familyOf(type)) {
    case 'text':
      // A varchar takes the database's code page, which is all but always 1252.
      return type.codePage === 1252 ? `varchar(${length})` : `nvarchar(${Number(length) <= 4000 ? length : 'max'})`;
    case 'binary':
      return `varbinary(${length})`;
    case 'time':
      return `time(${fractionDigits(type)})`;
    case 'timestamp':
      return `${type.kind === 'DT_DBTIMESTAMPOFFSET' ? 'datetimeoffset' : 'datetime2'}(${fractionDigits(type)})`;
    default:
      return `decimal${decimalSize(type)}`;
  }
}
