import { partsOf } from '../../document/index.ts';
import { displayExpression, referencedColumnIds } from '../../expressions/index.ts';
import type { ComponentView } from '../component-view.ts';
import type { Report } from '../diagnostic.ts';
import { restsOnUnresolved } from '../output-columns.ts';

export function checkExpressions(view: ComponentView, report: Report): void {
  if (!view.surroundings.definition.allows?.includes('expressions')) return;
  const [input] = view.component.inputs;
  const arriving = view.expressionInput;
  const isLost = (id: string): boolean =>
    !arriving.byId.has(id) && Boolean(input?.columns.some(({ lineageId }) => lineageId === id));
  for (const { settings, ...part } of partsOf(view.component, 'expression')) {
    const { name, expression } = settings;
    if (expression === undefined || 'scalar' in view.check(expression)) continue;
    const hasKnownCause = restsOnUnresolved(view, expression) || referencedColumnIds(expression).some(isLost);
    if (hasKnownCause) continue;
    // The span must point into the text that the user sees.
    const checked = view.check(displayExpression(expression, arriving.columns));
    if ('scalar' in checked || (checked.fault.kind === 'type' && !arriving.isComplete)) continue;
    const { kind, message, span } = checked.fault;
    report.error(`expression-${kind}`, `${name}: ${message}`, { at: { ...part, span } });
  }
}
