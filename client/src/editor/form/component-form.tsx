import type { FieldEntry } from '@millrace/shared/fields';
import type { ReactElement } from 'react';
import { useEditing } from '../context.ts';
import { SettingsForm } from './settings-form.tsx';

/** These of the component's own properties. */
export function ComponentForm({ fields }: { readonly fields: readonly FieldEntry[] }): ReactElement {
  const { analysis, focus, change } = useEditing();
  return (
    <SettingsForm
      schema={analysis.definition.properties}
      stored={analysis.component.properties}
      only={fields}
      focus={focus?.column ? undefined : focus}
      onChange={(name, value) => change((component) => component.setComponentProperty(name, value))}
    />
  );
}
