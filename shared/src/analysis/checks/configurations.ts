import { type Configuration, configurationsInForce, holdsPaths } from '../../document/index.ts';
import { listOf } from '../../wording/index.ts';
import { type Diagnostic, type Fix, Report } from '../diagnostic.ts';
import { connectionFault, connectionOf } from '../environment.ts';
import type { Scopes } from '../scopes.ts';

/** Why it cannot be read as it is set up, if it cannot. */
export function configurationFault(
  { document, environment }: Scopes,
  configuration: Configuration,
): string | undefined {
  const { kind, source, indirect, target = '', connection: id = '' } = configuration;
  if (kind === 'windows')
    return `It reads ${source} from the Windows registry or an INI file, which Millrace cannot. Keep the value in an environment variable or an XML file.`;
  if (source.trim() === '') return `Name its ${holdsPaths(configuration) && !indirect ? kind : 'variable'}.`;
  if ((indirect || kind === 'environment') && /^MILLRACE_/i.test(source))
    return `${source} is one of Millrace's own variables, which no configuration may read. Use another name.`;
  if (!holdsPaths(configuration) && target.trim() === '') return 'Choose the property that it sets.';
  if (kind !== 'table' || indirect) return undefined;
  const connection = connectionOf(document, environment, id);
  return connection ? connectionFault({ title: 'It', connection: ['database'] }, connection) : 'Choose its connection.';
}

const switching = (names: readonly string[], state: 'on' | 'off'): Fix => ({
  title: `Turn ${names.length > 1 ? 'them' : 'it'} ${state}`,
  apply: (edit) =>
    edit.setConfigurations({
      configurations: edit.document.configurations?.map((each) =>
        names.includes(each.name) ? { ...each, disabled: state === 'off' || undefined } : each,
      ),
    }),
});

export function checkConfigurations(scopes: Scopes): Diagnostic[] {
  const report = new Report({ property: 'configurations' });
  for (const configuration of configurationsInForce(scopes.document)) {
    const [{ name }, fault] = [configuration, configurationFault(scopes, configuration)];
    if (!fault) continue;
    report.error('configuration-invalid', `The configuration ${name} cannot be read. ${fault}`, {
      fixes: [switching([name], 'off')],
    });
  }
  const dormant = scopes.document.configurations?.filter(({ disabled, foreign }) => disabled && foreign) ?? [];
  if (dormant.length > 0 && !scopes.document.disableConfigurations) {
    const names = dormant.map(({ name }) => name);
    const message = `The package runs with its own values, and without the imported ${names.length > 1 ? 'configurations' : 'configuration'} ${listOf(names)}.`;
    report.warning('configuration-disabled', message, { fixes: [switching(names, 'on')] });
  }
  return report.diagnostics;
}
