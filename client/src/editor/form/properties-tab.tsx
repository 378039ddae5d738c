import type { ReactElement } from 'react';
import { edit } from '../../state/index.ts';
import { Checkbox } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { DraftInput } from '../controls/draft-input.tsx';
import { Labelled, Remark } from '../controls/labelled.tsx';
import { Pane } from '../controls/pane.tsx';
import { fieldGroups } from '../layout.ts';
import { PropertyExpressions } from '../variables/property-expressions.tsx';
import { ComponentForm } from './component-form.tsx';
import styles from './form.module.css';

export function PropertiesTab(): ReactElement {
  const { analysis, focus, change } = useEditing();
  const { id, component, definition } = analysis;
  const rename = (name: string): void => void edit((transaction) => transaction.renameComponent(id, name.trim()));
  const describe = (text: string): void => change((editor) => editor.setDescription(text));
  return (
    <Pane>
      <Remark help={definition.summary} />
      <div className={styles.form}>
        <Labelled label="Name">
          {(input) => <DraftInput id={input} value={component.name} onCommit={rename} />}
        </Labelled>
        <Labelled label="Description">
          {(input) => <DraftInput id={input} value={component.description ?? ''} onCommit={describe} />}
        </Labelled>
      </div>
      <ComponentForm fields={fieldGroups(definition).settings} />
      {definition.describe && (
        <div className={styles.toggle}>
          <Checkbox
            label="Validate external metadata"
            checked={component.validateExternalMetadata !== false}
            onChange={(validates) => change((editor) => editor.setValidateExternalMetadata(validates))}
          />
          <Remark help="Compares the stored columns with the real ones. Turn it off for a table that exists only at run time." />
        </div>
      )}
      <PropertyExpressions owner={{ component: id }} focus={focus} />
    </Pane>
  );
}
