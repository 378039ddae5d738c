import { type Id, logProviderSchema } from '@millrace/shared/document';
import { putLogProvider, refuse, removeLogProvider } from '@millrace/shared/editing';
import { checked, requireKnownOptions, settingNamesOf } from './arguments.ts';
import type { LogProvider, LogProviderOptions } from './contract/logging.ts';
import type { Draft } from './draft.ts';
import { Reference, stored } from './stored.ts';

/** Adds a log provider, or changes the one with this id. */
export function putProvider(draft: Draft, options: Partial<LogProviderOptions>, id?: Id): Id {
  requireKnownOptions(options, settingNamesOf(logProviderSchema, []));
  const members = { ...draft.document.logProviders?.[id ?? ''], ...stored<object>(options) };
  return draft.edit((edit) => putLogProvider(edit, checked(logProviderSchema, members), id));
}

export class LogProviderHandle extends Reference implements LogProvider {
  readonly #draft: Draft;

  constructor(draft: Draft, id: Id) {
    super(id);
    this.#draft = draft;
  }

  get name(): string {
    return this.#draft.document.logProviders?.[this.id]?.name ?? refuse('That log provider has been removed.');
  }

  configure(changes: Partial<LogProviderOptions>): void {
    putProvider(this.#draft, changes, this.id);
  }

  remove(): void {
    this.#draft.edit((edit) => removeLogProvider(edit, this.id));
  }
}
