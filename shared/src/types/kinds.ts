export type TypeFamily =
  'boolean' | 'integer' | 'float' | 'decimal' | 'text' | 'binary' | 'guid' | 'date' | 'time' | 'timestamp';

export type TypeSetting = 'length' | 'precision' | 'scale' | 'codePage';

export interface SettingRange {
  readonly min: number;
  readonly max: number;
  /** What a column gets when it is switched to this type. */
  readonly initial: number;
}

interface KindRules {
  readonly family: TypeFamily;
  /** The settings that the kind takes, in the order in which a cast writes them. */
  readonly settings?: Readonly<Partial<Record<TypeSetting, SettingRange>>>;
}

const range = (min: number, max: number, initial: number): SettingRange => ({ min, max, initial });
const codePage = range(1, 65535, 1252);
const fractionDigits = range(0, 7, 7);

const rules = {
  DT_BOOL: { family: 'boolean' },
  DT_I1: { family: 'integer' },
  DT_I2: { family: 'integer' },
  DT_I4: { family: 'integer' },
  DT_I8: { family: 'integer' },
  DT_UI1: { family: 'integer' },
  DT_UI2: { family: 'integer' },
  DT_UI4: { family: 'integer' },
  DT_UI8: { family: 'integer' },
  DT_R4: { family: 'float' },
  DT_R8: { family: 'float' },
  DT_CY: { family: 'decimal' },
  DT_DECIMAL: { family: 'decimal', settings: { scale: range(0, 28, 2) } },
  DT_NUMERIC: { family: 'decimal', settings: { precision: range(1, 38, 18), scale: range(0, 38, 2) } },
  DT_STR: { family: 'text', settings: { length: range(1, 8000, 50), codePage } },
  DT_WSTR: { family: 'text', settings: { length: range(1, 4000, 50) } },
  DT_TEXT: { family: 'text', settings: { codePage } },
  DT_NTEXT: { family: 'text' },
  DT_BYTES: { family: 'binary', settings: { length: range(1, 8000, 50) } },
  DT_IMAGE: { family: 'binary' },
  DT_GUID: { family: 'guid' },
  DT_DATE: { family: 'timestamp' },
  DT_DBDATE: { family: 'date' },
  DT_DBTIME: { family: 'time' },
  DT_DBTIME2: { family: 'time', settings: { scale: fractionDigits } },
  DT_DBTIMESTAMP: { family: 'timestamp' },
  DT_DBTIMESTAMP2: { family: 'timestamp', settings: { scale: fractionDigits } },
  DT_DBTIMESTAMPOFFSET: { family: 'timestamp', settings: { scale: fractionDigits } },
  DT_FILETIME: { family: 'timestamp' },
} as const satisfies Record<string, KindRules>;

export type TypeKind = keyof typeof rules;

export const kindRules: Readonly<Record<TypeKind, KindRules>> = rules;
export const typeKinds = Object.keys(rules) as readonly TypeKind[];
