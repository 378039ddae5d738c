import clsx from 'clsx';
import { ChevronDown, Ellipsis, Eye, Play, Search, Square } from 'lucide-react';
import type { ReactElement } from 'react';
import { onFirstClick, RunQuestionsDialog } from '../panels/index.ts';
import {
  activeRun,
  cancelRun,
  showDialog,
  showPanel,
  startRun,
  useDesigner,
  useOpening,
  useRuns,
  useSaving,
} from '../state/index.ts';
import { Button, IconButton, Menu, Switch, Tooltip } from '../ui/index.ts';
import { commands, isEnabled, type UserCommand } from './commands.ts';
import { moreMenuItems } from './menus.ts';
import { PackageName } from './packages-dialog.tsx';
import { shortcutOf } from './shortcuts.ts';
import styles from './top-bar.module.css';

const saveStates = { saved: 'Saved', saving: 'Saving…', failed: 'Not saved', conflict: 'Conflict' };

function SaveState(): ReactElement {
  const status = useSaving((state) => state.status);
  const isTrouble = status === 'failed' || status === 'conflict';
  return (
    <span className={clsx(styles.saveState, isTrouble && styles.trouble)} role="status" aria-label="Save state">
      {saveStates[status]}
    </span>
  );
}

function CommandButton({ command }: { readonly command: UserCommand }): ReactElement {
  const isUsable = useDesigner((state) => isEnabled(command, state));
  return <IconButton icon={command.icon} label={command.label} disabled={!isUsable} onClick={command.run} />;
}

function RunButton({ disabled }: { readonly disabled: boolean }): ReactElement {
  const activeId = useRuns((state) => activeRun(state)?.id);
  const isStarting = useRuns((state) => state.isStarting);
  return activeId ? (
    <Button variant="danger" icon={Square} className={styles.run} onClick={onFirstClick(() => cancelRun(activeId))}>
      Cancel
    </Button>
  ) : (
    <Button
      variant="primary"
      icon={Play}
      className={styles.run}
      busy={isStarting}
      disabled={disabled}
      onClick={onFirstClick(startRun)}
    >
      Run
    </Button>
  );
}

export function TopBar(): ReactElement {
  const file = useDesigner((state) => state.file);
  const unopened = useOpening((state) => state.failure?.file);
  const isOffline = useDesigner((state) => state.isOffline);
  const named = file ?? unopened;
  return (
    <header className={styles.bar}>
      <div className={styles.group}>
        <h1 className={styles.brand}>
          <img src="/favicon.svg" alt="" width={22} height={22} />
          Millrace
        </h1>
        <Button
          variant="ghost"
          className={styles.package}
          aria-label={`Packages: ${named ?? 'none is open'}`}
          onClick={() => showDialog('packages')}
        >
          {named === undefined ? 'Packages' : <PackageName file={named} />}
          <ChevronDown size={14} aria-hidden />
        </Button>
        <CommandButton command={commands.undo} />
        <CommandButton command={commands.redo} />
        {file !== undefined && <SaveState />}
      </div>
      <button type="button" className={styles.find} onClick={commands.palette.run}>
        <Search size={14} aria-hidden />
        <span>Find a command, component or column</span>
        <kbd>{shortcutOf(commands.palette)}</kbd>
      </button>
      <div className={clsx(styles.group, styles.end)}>
        <Tooltip content="Offline, columns are checked against the stored metadata, and no table or file is asked.">
          <span className={styles.offline}>
            <Switch label="Work offline" checked={isOffline} onChange={commands.offline.run} />
          </span>
        </Tooltip>
        <CommandButton command={commands.theme} />
        <Menu trigger={<IconButton icon={Ellipsis} label="More" />} items={moreMenuItems} />
        <Button icon={Eye} disabled={file === undefined} onClick={() => showPanel('preview')}>
          Preview
        </Button>
        <RunButton disabled={file === undefined} />
        <RunQuestionsDialog />
      </div>
    </header>
  );
}
