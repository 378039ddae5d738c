import type { Inert, Json } from '../../document/index.ts';

// What had no effect when a package was imported has none afterwards, until its user turns it on.

/** By the model's name: the settings that change what a run does, and what SSIS calls them. */
const settings: Readonly<Record<string, Pick<Inert, 'kind' | 'name'>>> = {
  transaction: { kind: 'transaction', name: 'TransactionOption' },
  checkpoints: { kind: 'checkpoints', name: 'CheckpointUsage' },
  disabled: { kind: 'setting', name: 'Disable' },
  forcedOutcome: { kind: 'setting', name: 'ForceExecutionResult' },
  failParentOnFailure: { kind: 'setting', name: 'FailParentOnFailure' },
  failPackageOnFailure: { kind: 'setting', name: 'FailPackageOnFailure' },
  retainSameConnection: { kind: 'setting', name: 'RetainSameConnection' },
};

/** A package, task, component or connection. */
interface Configurable {
  readonly propertyExpressions?: Record<string, string>;
}

const newMembers = (saved: object = {}, fresh: object = {}): [string, Json][] =>
  Object.entries(fresh).filter(([name]) => Object(saved)[name] === undefined);

/** What the second reading found and the saved object lacks. `of` leads to it, and `prefix` names it. */
export function heldSettings(saved: Configurable, fresh: Configurable, of: string[], prefix = ''): Inert[] {
  const members = newMembers(saved, fresh).flatMap(([member, value]): Inert[] => {
    const setting = settings[member];
    return setting ? [{ ...setting, name: prefix + setting.name, held: { of, path: [member], value } }] : [];
  });
  const expressions = newMembers(saved.propertyExpressions, fresh.propertyExpressions).map(
    ([property, value]): Inert => ({
      kind: 'propertyExpression',
      name: prefix + property,
      held: { of, path: ['propertyExpressions', property], value },
    }),
  );
  return [...members, ...expressions];
}

/** Disables an event handler or a log provider, to which `of` leads. */
export function switchOff(kind: Inert['kind'], item: { name: string; disabled?: boolean }, of: string[]): Inert {
  item.disabled = true;
  return { kind, name: item.name, held: { of, path: ['disabled'] } };
}
