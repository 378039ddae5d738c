import clsx from 'clsx';
import { ChevronDown, ChevronUp } from 'lucide-react';
import type { ComponentType, KeyboardEvent, ReactElement } from 'react';
import { FilesPanel, NotificationsPanel, ProblemsPanel, Toolbox, useProblems } from '../panels/index.ts';
import { ImportReportPanel, isImported } from '../ssis/index.ts';
import {
  closeEditor,
  focusPane,
  type PanelTab,
  type SidebarTab,
  showPanel,
  textFields,
  thePackage,
  useDesigner,
  useView,
} from '../state/index.ts';
import { IconButton, Tabs } from '../ui/index.ts';
import { Boundary } from './boundary.tsx';
import styles from './designer.module.css';
import { AdvancedEditor, ConnectionsPanel, ControlEditor, PreviewPanel, RunsPanel, VariablesPanel } from './lazy.ts';
import { Splitter } from './splitter.tsx';

interface Pane {
  readonly label: string | ReactElement;
  readonly Content: ComponentType;
  /** It shows rows, and so gets more height. */
  readonly isTall?: boolean;
}

const tabsOf = <Tab extends string>(panes: Record<Tab, Pane>): { value: Tab; label: Pane['label'] }[] =>
  (Object.keys(panes) as Tab[]).map((value) => ({ value, label: panes[value].label }));

function ProblemsLabel(): ReactElement {
  const problems = useProblems();
  return (
    <>
      Problems{' '}
      {problems[0] && <span className={clsx(styles.count, styles[problems[0].severity])}>{problems.length}</span>}
    </>
  );
}

const sidebarPanes: Record<SidebarTab, Pane> = {
  toolbox: { label: 'Toolbox', Content: Toolbox },
  files: { label: 'Files', Content: FilesPanel },
  connections: { label: 'Connections', Content: ConnectionsPanel },
};

const bottomPanes: Record<PanelTab, Pane> = {
  problems: { label: <ProblemsLabel />, Content: ProblemsPanel },
  preview: { label: 'Data preview', Content: PreviewPanel, isTall: true },
  run: { label: 'Runs', Content: RunsPanel, isTall: true },
  variables: { label: 'Variables', Content: VariablesPanel },
  notifications: { label: 'Notifications', Content: NotificationsPanel },
  import: { label: 'Import report', Content: ImportReportPanel },
};

export function Sidebar(): ReactElement {
  const tab = useView((state) => state.sidebarTab);
  const { Content } = sidebarPanes[tab];
  return (
    <aside className={styles.sidebar} aria-label="Sidebar">
      <Tabs
        label="Sidebar"
        value={tab}
        tabs={tabsOf(sidebarPanes)}
        onChange={(sidebarTab) => useView.setState({ sidebarTab })}
      >
        <Boundary>
          <Content />
        </Boundary>
      </Tabs>
    </aside>
  );
}

export function BottomPanel(): ReactElement {
  const view = useView();
  const { isPanelOpen } = view;
  const hasReport = useDesigner(isImported);
  const tabs = tabsOf(bottomPanes).filter(({ value }) => value !== 'import' || hasReport);
  const panelTab = view.panelTab === 'import' && !hasReport ? 'problems' : view.panelTab;
  const { Content, isTall } = bottomPanes[panelTab];
  const heightKey = isTall ? 'tallPanelHeight' : 'panelHeight';
  const toggle = (
    <IconButton
      icon={isPanelOpen ? ChevronDown : ChevronUp}
      label={isPanelOpen ? 'Fold the panel away' : 'Unfold the panel'}
      onClick={() => useView.setState({ isPanelOpen: !isPanelOpen })}
    />
  );
  return (
    <section className={styles.bottom} style={{ height: isPanelOpen ? view[heightKey] : 37 }} aria-label="Panel">
      {isPanelOpen && (
        <Splitter
          label="Height of the panel"
          edge="top"
          size={view[heightKey]}
          least={96}
          most={innerHeight - 200}
          onResize={(height) => useView.setState({ [heightKey]: height })}
        />
      )}
      <Tabs label="Panel" value={panelTab} tabs={tabs} actions={toggle} onChange={showPanel}>
        <Boundary>{isPanelOpen && <Content />}</Boundary>
      </Tabs>
    </section>
  );
}

export function EditorDock(): ReactElement | null {
  const editing = useDesigner((state) => state.editing);
  const isControlFlowShown = useDesigner((state) => state.isControlFlowShown);
  const width = useView((state) => state.editorWidth);
  if (editing === undefined) return null;

  function close(): void {
    closeEditor();
    focusPane('canvas');
  }

  /** Text fields, and the editor's own dialogs, have their own use for Escape. */
  function onKeyDown({ key, defaultPrevented, target, currentTarget }: KeyboardEvent): void {
    const isPlain = target instanceof Element && currentTarget.contains(target) && !target.closest(textFields);
    if (key === 'Escape' && isPlain && !defaultPrevented) close();
  }

  return (
    <aside
      className={styles.dock}
      style={{ width }}
      aria-label="Advanced Editor"
      data-pane="editor"
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      <Splitter
        label="Width of the editor"
        edge="left"
        size={width}
        least={420}
        most={innerWidth - 432}
        onResize={(editorWidth) => useView.setState({ editorWidth })}
      />
      <Boundary key={editing}>
        {isControlFlowShown || editing === thePackage ? (
          <ControlEditor id={editing} onClose={close} />
        ) : (
          <AdvancedEditor componentId={editing} onClose={close} />
        )}
      </Boundary>
    </aside>
  );
}
