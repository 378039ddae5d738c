import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { ContextMenu as Context, DropdownMenu as Dropdown } from 'radix-ui';
import { type ReactElement, type ReactNode, useRef } from 'react';
import styles from './overlays.module.css';

export interface MenuItem {
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly shortcut?: string;
  readonly danger?: boolean;
  readonly disabled?: boolean;
  onSelect(): void;
}

interface ItemsProps {
  readonly parts: typeof Context | typeof Dropdown;
  readonly items: readonly MenuItem[];
}

/** The chosen item acts once the menu has closed, so that whatever it opens keeps the focus. */
function Items({ parts: { Portal, Content, Item }, items }: ItemsProps): ReactElement {
  const chosen = useRef<MenuItem>(undefined);
  const act = (): void => {
    if (chosen.current) queueMicrotask(chosen.current.onSelect);
    chosen.current = undefined;
  };
  return (
    <Portal>
      <Content className={styles.menu} collisionPadding={8} onCloseAutoFocus={act}>
        {items.map((item) => (
          <Item
            key={item.label}
            className={clsx(styles.item, item.danger && styles.danger)}
            disabled={item.disabled}
            onSelect={() => {
              chosen.current = item;
            }}
          >
            {item.icon && <item.icon size={14} aria-hidden />}
            {item.label}
            {item.shortcut && <kbd aria-hidden>{item.shortcut}</kbd>}
          </Item>
        ))}
      </Content>
    </Portal>
  );
}

interface MenuProps {
  /** A button. */
  readonly trigger: ReactElement;
  readonly items: readonly MenuItem[];
}

export const Menu = ({ trigger, items }: MenuProps): ReactElement => (
  <Dropdown.Root modal={false}>
    <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
    <Items parts={Dropdown} items={items} />
  </Dropdown.Root>
);

export const ContextMenu = ({ children, items }: { children: ReactNode; items: readonly MenuItem[] }): ReactElement => (
  <Context.Root modal={false}>
    <Context.Trigger asChild>{children}</Context.Trigger>
    <Items parts={Context} items={items} />
  </Context.Root>
);
