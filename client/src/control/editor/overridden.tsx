import type { FieldEntry } from '@millrace/shared/fields';
import { listOf } from '@millrace/shared/wording';
import type { ReactNode } from 'react';
import { Notice } from '../../ui/index.ts';

interface Props {
  readonly fields: readonly FieldEntry[];
  readonly expressions: Readonly<Record<string, string>> | undefined;
}

/** Names the fields of a form whose values an expression replaces. */
export function Overridden({ fields, expressions }: Props): ReactNode {
  const labels = fields.flatMap(({ name, label }) => (expressions?.[name] ? [label] : []));
  return (
    labels.length > 0 && (
      <Notice tone="info">The Expressions tab sets {listOf(labels)}, in place of what stands here.</Notice>
    )
  );
}
