import { type Focus, type Series, spansPerPage } from '@millrace/shared/runs/timeline';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { CSSProperties, ReactElement } from 'react';
import { counted, formatCount, IconButton, Select, TextInput } from '../ui/index.ts';
import styles from './run-timeline.module.css';

interface SeriesPagerProps {
  readonly of: 'turns' | 'handlers';
  readonly series: Series;
  readonly page: Focus['page'];
  readonly depth: number;
  onChange(page: Focus['page']): void;
}

/** Heads a series that is too long to list whole. */
export function SeriesPager({ of, series, page, depth, onChange }: SeriesPagerProps): ReactElement {
  const { total, withErrors } = series;
  const options = [
    { value: 'some', label: `Some of ${counted(total, of === 'turns' ? 'turn' : 'event')}` },
    { value: 'all', label: `All ${formatCount(total)}` },
    ...(withErrors > 0 ? [{ value: 'errors', label: `The ${formatCount(withErrors)} with errors` }] : []),
  ];
  const count = page?.onlyErrors ? withErrors : total;
  const skipTo = (skip: number): void => page && onChange({ ...page, skip: Math.max(0, Math.min(count - 1, skip)) });
  return (
    <li className={styles.pager} style={{ '--depth': depth } as CSSProperties}>
      <Select
        aria-label={`Which ${of}`}
        className={styles.choice}
        value={page ? (page.onlyErrors ? 'errors' : 'all') : 'some'}
        options={options}
        onChange={(which) => onChange(which === 'some' ? undefined : { of, skip: 0, onlyErrors: which === 'errors' })}
      />
      {!page && withErrors > 0 && `${formatCount(withErrors)} with errors`}
      {page && count > spansPerPage && (
        <>
          <IconButton
            size="small"
            icon={ChevronLeft}
            label={`Earlier ${of}`}
            disabled={page.skip === 0}
            onClick={() => skipTo(page.skip - spansPerPage)}
          />
          <TextInput
            key={page.skip}
            aria-label="From number"
            inputMode="numeric"
            className={styles.from}
            defaultValue={page.skip + 1}
            onKeyDown={({ key, currentTarget }) =>
              key === 'Enter' && skipTo(Number(currentTarget.value.replace(/\D/g, '')) - 1)
            }
          />
          to {formatCount(Math.min(count, page.skip + spansPerPage))}
          <IconButton
            size="small"
            icon={ChevronRight}
            label={`Later ${of}`}
            disabled={page.skip + spansPerPage >= count}
            onClick={() => skipTo(page.skip + spansPerPage)}
          />
        </>
      )}
    </li>
  );
}
