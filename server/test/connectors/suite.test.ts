import { describe } from 'vitest';
import { discovery } from './discovery.ts';
import { failures } from './failures.ts';
import { flows } from './flows.ts';
import { loading } from './loading.ts';
import { onEveryDatabase } from './targets.ts';
import { values } from './values.ts';

/** What every connector must pass. */
onEveryDatabase((database) => {
  for (const part of [discovery, values, loading, failures, flows]) describe(part.name, () => part(database));
});
