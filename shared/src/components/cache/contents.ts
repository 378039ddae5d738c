import type { ComponentView } from '../../analysis/component-view.ts';
import { cache } from '../../connections/index.ts';
import type { Connection } from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import type { DescribedColumn, Subject } from '../../metadata/index.ts';

/** A cache is stored as Parquet, which holds every type exactly once its seven-digit timestamps are text. */
const cacheSubject: Subject = { kind: 'file', format: 'parquet', layout: { sevenDigitTimestamps: 'text' } };

/** The connection itself says what they are, so that a Lookup can be designed before the cache is filled. */
export const cacheColumns = ({ settings }: Connection): DescribedColumn[] =>
  parseSettings(cache.settings, settings).values.columns.map(({ name, type }) => ({ name, type }));

export const describeCache = ({ connection }: ComponentView<unknown>): Subject | undefined =>
  connection && cacheColumns(connection).length > 0 ? cacheSubject : undefined;
