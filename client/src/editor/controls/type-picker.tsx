import {
  codePages,
  type DataType,
  dt,
  formatType,
  isUnboundedText,
  settingsOf,
  type TypeKind,
  type TypeSetting,
  typeFault,
  typeKinds,
  unboundedText,
} from '@millrace/shared/types';
import clsx from 'clsx';
import { type ReactElement, useState } from 'react';
import { Checkbox, optionsOf, Select } from '../../ui/index.ts';
import styles from './controls.module.css';
import { DraftInput } from './draft-input.tsx';
import { Flyout } from './flyout.tsx';
import { Labelled, Remark } from './labelled.tsx';

const meanings: Record<TypeKind, string> = {
  DT_BOOL: 'true or false',
  DT_I1: '1-byte integer',
  DT_I2: '2-byte integer',
  DT_I4: '4-byte integer',
  DT_I8: '8-byte integer',
  DT_UI1: '1-byte unsigned integer',
  DT_UI2: '2-byte unsigned integer',
  DT_UI4: '4-byte unsigned integer',
  DT_UI8: '8-byte unsigned integer',
  DT_R4: 'single-precision float',
  DT_R8: 'double-precision float',
  DT_CY: 'currency',
  DT_DECIMAL: 'decimal with a scale',
  DT_NUMERIC: 'exact number',
  DT_STR: 'text in a code page',
  DT_WSTR: 'Unicode text',
  DT_TEXT: 'text stream',
  DT_NTEXT: 'Unicode text stream',
  DT_BYTES: 'bytes',
  DT_IMAGE: 'byte stream',
  DT_GUID: 'unique identifier',
  DT_DATE: 'OLE date and time',
  DT_DBDATE: 'date',
  DT_DBTIME: 'time',
  DT_DBTIME2: 'time with a scale',
  DT_DBTIMESTAMP: 'date and time',
  DT_DBTIMESTAMP2: 'date and time with a scale',
  DT_DBTIMESTAMPOFFSET: 'with an offset',
  DT_FILETIME: 'file timestamp',
};
const kindOptions = typeKinds.map((kind) => ({ value: kind, label: `${kind} · ${meanings[kind]}` }));
const codePageOptions = optionsOf(codePages.map(String));
const settingLabels: Record<TypeSetting, string> = {
  length: 'Length',
  precision: 'Precision',
  scale: 'Scale',
  codePage: 'Code page',
};

interface Props {
  readonly label: string;
  /** Absent while it cannot be worked out. */
  readonly type: DataType | undefined;
  readonly isInferred?: boolean;
  onChange(type: DataType): void;
  /** Given where the type may be left to follow its source. */
  onInfer?(): void;
}

export function TypePicker(props: Props): ReactElement {
  const { label, type, isInferred } = props;
  const className = clsx(styles.type, isInferred && styles.inferred);
  return (
    <Flyout label={label} summary={type ? formatType(type) : 'No type'} className={className}>
      <TypeForm {...props} />
    </Flyout>
  );
}

export function TypeForm({ type, isInferred, onChange, onInfer }: Omit<Props, 'label'>): ReactElement {
  const [fault, setFault] = useState<string>();

  function propose(next: DataType): void {
    const nextFault = typeFault(next);
    setFault(nextFault);
    if (!nextFault) onChange(next);
  }

  function setSetting(from: DataType, setting: TypeSetting, text: string): void {
    if (/^\s*\d+\s*$/.test(text)) propose({ ...from, [setting]: Number(text) });
    else setFault(`${settingLabels[setting]} is a whole number.`);
  }

  return (
    <>
      <Labelled label="Data type">
        {(id) => (
          <Select
            id={id}
            value={type?.kind}
            placeholder="Choose…"
            options={kindOptions}
            onChange={(kind) => propose(dt(kind))}
          />
        )}
      </Labelled>
      {type && !isUnboundedText(type) && settingsOf(type.kind).length > 0 && (
        <div className={styles.typeSettings}>
          {settingsOf(type.kind).map(([setting, { min, max }]) => {
            const value = String(type[setting] ?? 0);
            const set = (text: string): void => setSetting(type, setting, text);
            const isChoice = setting === 'codePage';
            return (
              <Labelled key={setting} label={settingLabels[setting]} help={isChoice ? undefined : `${min} to ${max}`}>
                {(id) =>
                  isChoice ? (
                    <Select id={id} value={value} options={codePageOptions} onChange={set} />
                  ) : (
                    <DraftInput id={id} inputMode="numeric" value={value} onCommit={set} />
                  )
                }
              </Labelled>
            );
          })}
        </div>
      )}
      {type?.kind === 'DT_WSTR' && (
        <Checkbox
          label="No limit (max)"
          checked={isUnboundedText(type)}
          onChange={(isUnbounded) => propose(isUnbounded ? unboundedText : dt('DT_WSTR'))}
        />
      )}
      {onInfer && (
        <Checkbox
          label="Inferred: follows its source"
          checked={Boolean(isInferred)}
          onChange={(infers) => (infers ? onInfer() : onChange(type ?? unboundedText))}
        />
      )}
      <Remark fault={fault} />
    </>
  );
}
