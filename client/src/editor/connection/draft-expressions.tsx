import { expressibleFields } from '@millrace/shared/analysis';
import type { Connection } from '@millrace/shared/document';
import type { ReactElement } from 'react';
import { useDesigner, useDocument } from '../../state/index.ts';
import { ExpressionList } from '../variables/property-expressions.tsx';

interface Props {
  readonly draft: Connection;
  onChange(change: (draft: Connection) => Connection): void;
}

/** The property expressions of a connection that is not saved yet. */
export function DraftExpressions({ draft, onChange }: Props): ReactElement {
  const document = useDocument();
  const environment = useDesigner((state) => state.environment);
  function set(property: string, text: string | undefined): void {
    onChange(({ propertyExpressions: { [property]: _, ...others } = {}, ...rest }) => {
      const propertyExpressions = text === undefined ? others : { ...others, [property]: text };
      return Object.keys(propertyExpressions).length > 0 ? { ...rest, propertyExpressions } : rest;
    });
  }
  return (
    <ExpressionList
      key={draft.kind}
      fields={expressibleFields({ ...document, connections: { draft } }, environment, { connection: 'draft' })}
      expressions={draft.propertyExpressions}
      onChange={set}
    />
  );
}
