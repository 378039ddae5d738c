import type { ReactElement } from 'react';
import { closeDialog } from '../state/index.ts';
import { Dialog } from '../ui/index.ts';
import { allCommands, type UserCommand } from './commands.ts';
import styles from './shortcut-sheet.module.css';
import { spellKeys } from './shortcuts.ts';

type Line = readonly [label: string, keys: string];

const isOnCanvas = ({ scope }: UserCommand): boolean => scope === 'canvas' || scope === 'browser';

/** A key that the data flow and the control flow share is listed once. */
function linesOf(commands: readonly UserCommand[]): Line[] {
  const lines = commands.flatMap(({ label, keys = [] }): Line[] =>
    keys[0] ? [[label.replace('…', ''), keys[0]]] : [],
  );
  return lines.filter(([, keys], index) => lines.findIndex((line) => line[1] === keys) === index);
}

const gestures = [
  ['Insert a component', 'Drop it on a path'],
  ['Add the next component', 'Drag from a port to empty space'],
  ['Add a component anywhere', 'Double-click empty space'],
  ['Select several', 'Shift and drag, or Shift and click'],
  ['Zoom', spellKeys('Mod and scroll')],
];

function Keys({ title, lines }: { readonly title: string; readonly lines: readonly Line[] }): ReactElement {
  return (
    <section>
      <h3>{title}</h3>
      <dl>
        {lines.map(([label, keys]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {spellKeys(keys)
                .split('+')
                .map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function ShortcutSheet(): ReactElement {
  const moving: Line[] = [
    ['Go to the next component or path', 'Tab'],
    ['Select it', 'Space'],
    ['Move the selection', 'Arrows'],
  ];
  return (
    <Dialog title="Keyboard shortcuts" width={820} onClose={closeDialog}>
      <div className={styles.sheet}>
        <Keys title="On the canvas" lines={[...moving, ...linesOf(allCommands.filter(isOnCanvas))]} />
        <div>
          <Keys title="Anywhere" lines={linesOf(allCommands.filter((command) => !isOnCanvas(command)))} />
          <section>
            <h3>With the pointer</h3>
            <dl>
              {gestures.map(([label, gesture]) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>{gesture}</dd>
                </div>
              ))}
            </dl>
          </section>
        </div>
      </div>
    </Dialog>
  );
}
