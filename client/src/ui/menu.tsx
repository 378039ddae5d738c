import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { ContextMenu as Context, DropdownMenu as Dropdown } from 'radix-ui';
import { type ReactElement, type ReactNode, useRef } from 'react';
import styles from './overlays.module.css';

export interface MenuItem {
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly shortcut?: string;
  readonly disabled?: boolean;
  /** A line parts it from the item before. */
  readonly startsGroup?: boolean;
  onSelect(): void;
}

/** A function is asked each time the menu opens. */
type MenuItems = readonly MenuItem[] | (() => readonly MenuItem[]);

interface ItemsProps {
  readonly parts: typeof Context | typeof Dropdown;
  readonly items: MenuItems;
}

function Rows({ parts: { Item }, items, onChoose }: ItemsProps & { onChoose(item: MenuItem): void }): ReactNode {
  return (typeof items === 'function' ? items() : items).map((item) => (
    <Item
      key={item.label}
      className={clsx(styles.item, item.startsGroup && styles.startsGroup)}
      disabled={item.disabled}
      onSelect={() => onChoose(item)}
    >
      {item.icon && <item.icon size={14} aria-hidden />}
      {item.label}
      {item.shortcut && <kbd aria-hidden>{item.shortcut}</kbd>}
    </Item>
  ));
}

/** The chosen item acts once the menu has closed, so that whatever it opens keeps the focus. */
function Items({ parts, items }: ItemsProps): ReactElement {
  const chosen = useRef<MenuItem>(undefined);
  const choose = (item?: MenuItem): void => {
    chosen.current = item;
  };
  const act = (): void => {
    if (chosen.current) queueMicrotask(chosen.current.onSelect);
    choose(undefined);
  };
  return (
    <parts.Portal>
      <parts.Content className={styles.menu} collisionPadding={8} onCloseAutoFocus={act}>
        <Rows parts={parts} items={items} onChoose={choose} />
      </parts.Content>
    </parts.Portal>
  );
}

interface MenuProps {
  /** A button. */
  readonly trigger: ReactElement;
  readonly items: MenuItems;
}

export const Menu = ({ trigger, items }: MenuProps): ReactElement => (
  <Dropdown.Root modal={false}>
    <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
    <Items parts={Dropdown} items={items} />
  </Dropdown.Root>
);

export const ContextMenu = ({ children, items }: { children: ReactNode; items: MenuItems }): ReactElement => (
  <Context.Root modal={false}>
    <Context.Trigger asChild>{children}</Context.Trigger>
    <Items parts={Context} items={items} />
  </Context.Root>
);
