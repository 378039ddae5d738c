import { expressionPropertyOf } from '../../analysis/part-expressions.ts';
import { type Component, partsOf } from '../../document/index.ts';
import type { ExpressibleProperties } from '../property-expressions.ts';
import { type ComponentMapping, ssisPortName } from './mapping.ts';

/** SSIS's names for what an expression can set, without their outer brackets: `Output].[total].[FriendlyExpression`. */
export function componentExpressions(mapping: ComponentMapping, component: Component): ExpressibleProperties {
  const ofParts = partsOf(component, 'expression').map(({ side, port, column, settings: { name } }) => {
    const portName = (side === 'input' ? mapping.inputs : mapping.outputs)?.[port] ?? ssisPortName(mapping, port);
    return [expressionPropertyOf(name), [portName, ...(column ? [name] : []), 'FriendlyExpression'].join('].[')];
  });
  return { ...mapping.expressions, ...Object.fromEntries(ofParts) };
}
