import type { ComponentAnalysis, Place } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import { RefreshCw } from 'lucide-react';
import { type ComponentType, type ReactElement, useState } from 'react';
import { traceColumn } from '../lineage/index.ts';
import { refreshOrReview } from '../repair/index.ts';
import { edit, useComponentAnalysis, useDesigner, useIsRefreshing } from '../state/index.ts';
import { Button, Tabs } from '../ui/index.ts';
import styles from './advanced-editor.module.css';
import { ErrorOutputTab } from './columns/error-output-tab.tsx';
import { InputColumnsTab } from './columns/input-columns-tab.tsx';
import { PortsTab } from './columns/ports-tab.tsx';
import { ConnectionTab } from './connection/connection-tab.tsx';
import { type Editing, EditingContext } from './context.ts';
import { EditorHeader } from './editor-header.tsx';
import { FieldScopeContext, fieldScopeOf } from './form/field-scope.ts';
import { PropertiesTab } from './form/properties-tab.tsx';
import { ScriptTab } from './form/script-tab.tsx';
import { allPorts, openingTab, type TabName, tabFor, tabsOf } from './layout.ts';
import { MappingTab } from './mapping/mapping-tab.tsx';
import { ProblemCard } from './problem-card.tsx';
import { WorksheetTab } from './worksheet/worksheet-tab.tsx';

/** A tab without a label goes by the component's title. */
const panels: Record<TabName, { readonly label?: string; readonly Panel: ComponentType }> = {
  connection: { label: 'Connection Properties', Panel: ConnectionTab },
  script: { label: 'Script', Panel: ScriptTab },
  worksheet: { Panel: WorksheetTab },
  properties: { label: 'Properties', Panel: PropertiesTab },
  mapping: { label: 'Column Mapping', Panel: MappingTab },
  inputs: { label: 'Input Columns', Panel: InputColumnsTab },
  ports: { label: 'Inputs and Outputs', Panel: PortsTab },
  errors: { label: 'Error Output', Panel: ErrorOutputTab },
};

const longestTabLabel = 20;

interface Props {
  readonly componentId: Id;
  onClose(): void;
}

export function AdvancedEditor({ componentId, onClose }: Props): ReactElement | null {
  const analysis = useComponentAnalysis(componentId);
  return analysis ? <Editor key={componentId} analysis={analysis} onClose={onClose} /> : null;
}

interface EditorProps {
  readonly analysis: ComponentAnalysis;
  onClose(): void;
}

function Editor({ analysis, onClose }: EditorProps): ReactElement {
  const { id, definition } = analysis;
  const asked = useDesigner(({ focus }) => (focus?.component === id ? focus : undefined));
  const [followed, setFollowed] = useState<Place>();
  const [chosenTab, setChosenTab] = useState(() => openingTab(analysis));
  const [focus, setFocus] = useState<Place>();
  const [attended, setAttended] = useState<Place>();

  function goTo(place: Place): void {
    setChosenTab((current) => tabFor(analysis, place) ?? current);
    setFocus({ ...place, span: place.span && { ...place.span } });
    setAttended(place);
  }

  if (asked !== followed) {
    setFollowed(asked);
    if (asked) goTo(asked);
  }

  const tabs = tabsOf(analysis);
  const tab = tabs.includes(chosenTab) ? chosenTab : openingTab(analysis);
  const worksheetLabel = definition.title.length > longestTabLabel ? 'Setup' : definition.title;
  const { Panel } = panels[tab];
  const editing: Editing = {
    analysis,
    focus,
    change: (change) => void edit((transaction) => change(transaction.component(id))),
    highlight: setFocus,
    attendTo: setAttended,
    trace: (place) => traceColumn({ ...place, component: id }),
  };
  return (
    <EditingContext value={editing}>
      <div className={styles.editor}>
        <Header analysis={analysis} onClose={onClose} />
        <Tabs
          label="Editor tabs"
          className={styles.tabs}
          value={tab}
          tabs={tabs.map((value) => ({ value, label: panels[value].label ?? worksheetLabel }))}
          onChange={(chosen) => {
            setChosenTab(chosen);
            setFocus(undefined);
          }}
        >
          <FieldScopeContext value={fieldScopeOf(analysis)}>
            <Panel />
          </FieldScopeContext>
        </Tabs>
        <ProblemCard diagnostics={analysis.diagnostics} attended={attended} onGoTo={goTo} />
      </div>
    </EditingContext>
  );
}

function Header({ analysis, onClose }: EditorProps): ReactElement {
  const { id, component, definition, view, status, questionKey } = analysis;
  const isRefreshing = useIsRefreshing(id);
  const isAsking = useDesigner(({ asking }) => asking.has(questionKey ?? ''));
  const subtitle = ['Advanced Editor', component.name !== definition.title && definition.title, view.connection?.name]
    .filter(Boolean)
    .join(' · ');
  const hasMetadata = status === 'VS_NEEDSNEWMETADATA' || allPorts(component).some(({ port }) => port.externalMetadata);
  const refresh = hasMetadata && (
    <Button
      icon={RefreshCw}
      className={isAsking ? styles.asking : undefined}
      busy={isRefreshing}
      onClick={() => void refreshOrReview(id)}
    >
      Refresh metadata
    </Button>
  );
  return (
    <EditorHeader
      definition={definition}
      name={component.name}
      subtitle={subtitle}
      actions={refresh}
      onClose={onClose}
    />
  );
}
