import type { Place } from '@millrace/shared/analysis';
import { handlersOf, type Id, type PackageDocument } from '@millrace/shared/document';
import { type ReactElement, type ReactNode, useState } from 'react';
import styles from '../../editor/advanced-editor.module.css';
import { Pane } from '../../editor/controls/pane.tsx';
import { LoggingSettings } from '../../editor/logging/logging-settings.tsx';
import { PropertyExpressions } from '../../editor/variables/property-expressions.tsx';
import { Tabs } from '../../ui/index.ts';
import { handlersProperty } from '../actions.ts';
import { HandlersTab } from './handlers-tab.tsx';

export interface EditorTab {
  readonly title: string;
  /** Of the things that it lists. */
  readonly count?: number;
  /** Whether the place is on it. The first tab takes those that no other does. */
  shows?(place: Place): boolean;
  draw(focus: Place | undefined): ReactNode;
}

/** The tab that the user chose, until they ask to see a place. */
export function EditorTabs({
  tabs,
  asked,
}: {
  readonly tabs: readonly EditorTab[];
  readonly asked: Place | undefined;
}): ReactElement {
  const [choice, setChoice] = useState<{ index: number; after: Place | undefined }>();
  const focus = choice?.after === asked ? undefined : asked;
  const shown = focus
    ? Math.max(
        0,
        tabs.findIndex(({ shows }) => shows?.(focus)),
      )
    : (choice?.index ?? 0);
  return (
    <Tabs
      label="Editor tabs"
      className={styles.tabs}
      value={String(shown)}
      tabs={tabs.map(({ title, count }, index) => ({
        value: String(index),
        label: count ? `${title} (${count})` : title,
      }))}
      onChange={(index) => setChoice({ index: Number(index), after: asked })}
    >
      {tabs[shown]?.draw(focus)}
    </Tabs>
  );
}

// The tabs that a task has in common with the package, which is the owner where there is no other.

export const expressionsTab = (document: PackageDocument, owner: Id | undefined): EditorTab => ({
  title: 'Expressions',
  count: Object.keys((document.tasks[owner ?? ''] ?? document).propertyExpressions ?? {}).length,
  shows: ({ propertyExpression }) => Boolean(propertyExpression),
  draw: (focus) => (
    <Pane>
      <PropertyExpressions owner={owner === undefined ? { package: true } : { task: owner }} focus={focus} />
    </Pane>
  ),
});

export const handlersTab = (document: PackageDocument, owner: Id | undefined): EditorTab => ({
  title: 'Event handlers',
  count: handlersOf(document, owner).length,
  shows: ({ property }) => property === handlersProperty,
  draw: () => <HandlersTab owner={owner} />,
});

export const loggingTab = (owner: Id | undefined): EditorTab => ({
  title: 'Logging',
  shows: ({ property }) => property === 'logging' || property === 'logProviders',
  draw: () => (
    <Pane>
      <LoggingSettings owner={owner} />
    </Pane>
  ),
});
