import { activeLogProviders, type LogProvider } from '../../document/index.ts';
import { type Diagnostic, Report } from '../diagnostic.ts';
import { logConnectionFault } from '../environment.ts';
import type { Formulas } from '../formulas.ts';
import { type Pending, pendingOf } from '../prerequisites.ts';
import { isUnsettled, signsIn } from '../timing.ts';

function faultOf(formulas: Formulas, provider: LogProvider): string | undefined {
  const { name, connection = '', connectionExpression } = provider;
  if (!connectionExpression) return logConnectionFault(provider, formulas.connection(connection));
  const checked = formulas.check(connectionExpression, undefined);
  return 'fault' in checked ? `The expression of the log ${name} has a mistake. ${checked.fault.message}` : undefined;
}

/** Undefined where only a run can tell where the log leads, or how to sign in. */
function pendingLog(formulas: Formulas, provider: LogProvider): Pending | undefined {
  const { name, kind, connection: id = '', connectionExpression } = provider;
  const connection = formulas.connection(id);
  if (kind === 'runLog' || !connection || logConnectionFault(provider, connection)) return undefined;
  const isComputed = formulas.of({ connection: id }).some((each) => signsIn(each) || isUnsettled(formulas, each));
  if (isComputed || connectionExpression || formulas.document.delayValidation) return undefined;
  return pendingOf(formulas, { kind: 'log', provider: { name, kind }, connection });
}

export const pendingLogs = (formulas: Formulas): Pending[] =>
  activeLogProviders(formulas.document).flatMap(([, provider]) => pendingLog(formulas, provider) ?? []);

/** A provider that nothing writes to is not checked. */
export function checkLogging(formulas: Formulas): Diagnostic[] {
  const { document } = formulas;
  const report = new Report({});
  for (const [id, provider] of activeLogProviders(document)) {
    const [unreachable] = pendingLog(formulas, provider)?.verdict?.faults ?? [];
    const fault = unreachable?.message ?? faultOf(formulas, provider);
    if (!fault) continue;
    const logProviders = { [id]: { ...provider, disabled: true } };
    report.error(unreachable?.code ?? 'log-connection', fault, {
      at: { property: 'logProviders' },
      fixes: [
        {
          title: 'Switch the log off',
          apply: (edit) => edit.updatePackage({ logProviders: { ...edit.document.logProviders, ...logProviders } }),
        },
      ],
    });
  }
  for (const [task, { logging, loggingMode }] of [[undefined, document] as const, ...Object.entries(document.tasks)]) {
    const missing = logging?.providers.find((id) => !document.logProviders?.[id]);
    if (loggingMode !== 'enabled' || missing === undefined) continue;
    const owner = document.tasks[task ?? '']?.name ?? 'The package';
    const message = `${owner} writes to a log that does not exist (${missing}). Choose its logs again.`;
    report.error('log-missing', message, { at: { task, property: 'logging' } });
  }
  return report.diagnostics;
}
