import type { Id, LogProvider } from '../document/index.ts';
import { others } from './declarations.ts';
import { requireFreeName } from './refusal.ts';
import type { Transaction } from './transaction.ts';

/** Adds a log provider, or replaces the one with this id. Returns the id. */
export function putLogProvider(edit: Transaction, provider: LogProvider, id: Id = edit.mintId(provider.name)): Id {
  const { logProviders = {} } = edit.document;
  if (provider.name !== logProviders[id]?.name) requireFreeName(provider.name, others(logProviders, id), 'A log');
  edit.updatePackage({ logProviders: { ...logProviders, [id]: provider } });
  return id;
}

/** Nothing writes to it afterwards. */
export function removeLogProvider(edit: Transaction, id: Id): void {
  const { document } = edit;
  for (const [taskId, { logging }] of [[undefined, document] as const, ...Object.entries(document.tasks)]) {
    if (!logging?.providers.includes(id)) continue;
    const settings = { logging: { ...logging, providers: logging.providers.filter((each) => each !== id) } };
    if (taskId === undefined) edit.updatePackage(settings);
    else edit.updateTask(taskId, settings);
  }
  const { [id]: _, ...rest } = document.logProviders ?? {};
  edit.updatePackage({ logProviders: Object.keys(rest).length > 0 ? rest : undefined });
}
