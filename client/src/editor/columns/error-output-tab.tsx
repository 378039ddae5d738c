import type { FailureSite } from '@millrace/shared/components';
import type { Disposition } from '@millrace/shared/document';
import type { ReactElement } from 'react';
import { passesFilter, Select } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { Remark } from '../controls/labelled.tsx';
import { Filter, Pane } from '../controls/pane.tsx';
import { Name, Table, type TableColumn } from '../controls/table.tsx';
import { useFilter } from '../controls/use-filter.ts';

const labels: Record<Disposition, string> = {
  fail: 'Fail component',
  ignore: 'Ignore failure',
  redirect: 'Redirect row',
};

/** A row of the table sets these sites. The first row holds them all. */
interface Row {
  readonly key: string;
  readonly label: string;
  readonly sites: readonly FailureSite[];
}

export function ErrorOutputTab(): ReactElement {
  const { analysis, change } = useEditing();
  const { view, failureSites, component } = analysis;
  const [filter, setFilter] = useFilter();
  const canRedirect = component.outputs.some(({ isErrorOut }) => isErrorOut);
  const options = (Object.entries(labels) as [Disposition, string][])
    .filter(([value]) => canRedirect || value !== 'redirect')
    .map(([value, label]) => ({ value, label }));
  const shown = failureSites.filter(({ label }) => passesFilter(label, filter));
  const each = shown.map((site) => ({
    key: `${site.side} ${site.port} ${site.column}`,
    label: site.label,
    sites: [site],
  }));
  const rows: Row[] =
    shown.length > 1 ? [{ key: 'all', label: filter ? 'All shown' : 'All', sites: shown }, ...each] : each;

  const dispositionColumn = (heading: string, setting: 'onError' | 'onTruncation'): TableColumn<Row> => ({
    heading,
    width: '148px',
    cell(row) {
      const sites = row.sites.filter(({ canTruncate }) => setting === 'onError' || canTruncate);
      const [disposition, another] = new Set(sites.map((site) => view.dispositionsOf(site)[setting]));
      const set = (chosen: Disposition): void =>
        change((editor) => {
          for (const { side, port, column } of sites)
            editor.port(side, port).setDispositions({ [setting]: chosen }, column);
        });
      const value = another ? undefined : disposition;
      return (
        disposition && (
          <Select
            aria-label={`${heading}: ${row.label}`}
            value={value}
            placeholder="Mixed"
            options={options}
            onChange={set}
          />
        )
      );
    },
  });

  return (
    <Pane toolbar={<Filter value={filter} onChange={setFilter} />}>
      <Table
        label="What happens to failing rows"
        rows={rows}
        empty={filter ? 'No columns to show.' : 'Nothing here can fail yet.'}
        keyOf={({ key }) => key}
        placesOf={({ key, sites }) => (key === 'all' ? [] : sites)}
        columns={[
          {
            heading: 'Column',
            cell: ({ key, label }) => (key === 'all' ? <strong>{label}</strong> : <Name>{label}</Name>),
          },
          dispositionColumn('On error', 'onError'),
          dispositionColumn('On truncation', 'onTruncation'),
        ]}
      />
      <Remark
        help={`An ignored error gives NULL, and an ignored truncation the shortened value.${
          canRedirect ? ' A redirected row leaves by the red port, with the column, the value and the reason.' : ''
        }`}
      />
    </Pane>
  );
}
