import { connectionRoutes } from '@millrace/shared/api';
import { typedTableName } from '@millrace/shared/connections';
import { formatTableName, type TableName, tableNameSchema } from '@millrace/shared/metadata';
import { CircleHelp, Eye, Plus, RefreshCw, Table2 } from 'lucide-react';
import { type ReactElement, use, useState } from 'react';
import { call, useDesigner, useRequest } from '../../state/index.ts';
import { Button, IconButton, passesFilter } from '../../ui/index.ts';
import { EditingContext } from '../context.ts';
import { Remark } from '../controls/labelled.tsx';
import type { ControlProps } from '../form/field-control.tsx';
import { FieldScopeContext } from '../form/field-scope.ts';
import { noteConnectionChange, useConnectionChanges } from './connections.ts';
import { NewTableDialog } from './new-table-dialog.tsx';
import { type SearchItem, SearchList } from './search-list.tsx';

/** The tables and views of the component's or the task's connection. A name that is not among them can be typed. */
export function TableBrowser({ value, onChange }: ControlProps): ReactElement {
  const analysis = use(EditingContext)?.analysis;
  const { connection } = use(FieldScopeContext);
  const file = useDesigner((state) => state.file);
  const isOffline = useDesigner((state) => state.isOffline);
  const round = useConnectionChanges();
  const [isCreating, setIsCreating] = useState(false);

  const key = connection && !isOffline ? JSON.stringify([connection, round]) : undefined;
  const listing = useRequest(key, async (signal) =>
    connection ? (await call(connectionRoutes.tables, { file, connection }, signal)).tables : [],
  );
  if (!connection) return <Remark help="Its tables appear here once you have chosen a connection." />;

  const chosen = tableNameSchema.safeParse(value).data;
  const tables = listing.value ?? [];
  const itemOf = ({ schema, name }: TableName): SearchItem => ({
    text: formatTableName({ schema, name }),
    prefixLength: schema ? schema.length + 1 : 0,
    isChosen: name === chosen?.name && (chosen.schema ?? schema) === schema,
    choose: () => onChange(schema === undefined ? { name } : { schema, name }),
  });
  const listed = tables.map((table) => ({
    ...itemOf(table),
    ...(table.isView ? { icon: Eye, detail: 'view' } : { icon: Table2 }),
  }));
  const isListed = listed.some(({ isChosen }) => isChosen);
  const detail = listing.value && !listing.isPending ? 'not found' : undefined;
  const known = chosen && !isListed ? [{ ...itemOf(chosen), icon: CircleHelp, detail }, ...listed] : listed;

  function itemsFor(search: string): SearchItem[] {
    if (search === '') return known;
    const typed = itemOf(typedTableName(search));
    const matches = known.filter(({ text }) => passesFilter(text, typed.text));
    const isKnown = matches.some(({ text }) => `.${text}`.endsWith(`.${typed.text}`));
    return isKnown ? matches : [...matches, { ...typed, icon: Plus, detail: 'use this name' }];
  }

  const nothing = isOffline ? "You are working offline. Type the table's name." : 'No tables to show.';
  return (
    <>
      <SearchList
        label="tables and views"
        itemsFor={itemsFor}
        empty={listing.isPending ? 'Looking…' : nothing}
        actions={
          <>
            {analysis?.definition.role === 'destination' && (
              <Button icon={Plus} onClick={() => setIsCreating(true)}>
                New table…
              </Button>
            )}
            <IconButton icon={RefreshCw} label="List the tables again" onClick={noteConnectionChange} />
          </>
        }
      />
      <Remark fault={listing.isPending || chosen ? undefined : listing.error} />
      {isCreating && analysis && (
        <NewTableDialog
          analysis={analysis}
          missing={isListed ? undefined : chosen}
          onClose={() => setIsCreating(false)}
        />
      )}
    </>
  );
}
