import type { Lineage } from '@millrace/shared/lineage';
import { Route, Search, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactElement } from 'react';
import { VirtualList } from '../editor/controls/virtual-list.tsx';
import { Button, IconButton } from '../ui/index.ts';
import styles from './lineage.module.css';
import { PlaceLink } from './place-link.tsx';
import { findUsages } from './search.tsx';
import { stopTracing } from './traced.ts';

/** Names the column whose way is lit, and opens on that way in words. */
export function LineageChip({ lineage: { name, origins, uses } }: { readonly lineage: Lineage }): ReactElement {
  const title = `Lineage of ${name}`;
  return (
    <div className={styles.chip}>
      <Popover.Root>
        <Popover.Trigger className={styles.chipLabel}>
          <Route size={14} aria-hidden />
          <span>{title}</span>
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            className={styles.story}
            aria-label={title}
            align="end"
            alignOffset={-28}
            sideOffset={6}
            collisionPadding={8}
          >
            <h3>Comes from</h3>
            <VirtualList label="Origins" items={origins} rowHeight={26} className={styles.lines}>
              {({ component, name: origin }) => <PlaceLink place={{ component }}>{origin}</PlaceLink>}
            </VirtualList>
            <h3>Is used by</h3>
            {uses.length === 0 && <p>Nothing uses it.</p>}
            <VirtualList label="Uses" items={uses} rowHeight={26} className={styles.lines}>
              {({ place, sentence }) => <PlaceLink place={place}>{sentence}</PlaceLink>}
            </VirtualList>
            <Popover.Close asChild>
              <Button size="small" icon={Search} onClick={() => setTimeout(findUsages, 0, name)}>
                Find in every package
              </Button>
            </Popover.Close>
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      <IconButton size="small" icon={X} label="Hide the lineage" onClick={stopTracing} />
    </div>
  );
}
