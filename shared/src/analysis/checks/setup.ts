import { type Connection, type Id, partsOf } from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import type { ComponentView } from '../component-view.ts';
import type { Report } from '../diagnostic.ts';
import { type ConnectionUser, connectionFault } from '../environment.ts';

export function checkInputPaths(view: ComponentView, report: Report): void {
  const { inputs, name } = view.component;
  const open = inputs.filter((input) => !view.isAttached('input', input.name));
  // Inputs that grow include a spare, so one path is enough.
  const grows = view.surroundings.definition.grows === 'input';
  if (grows && open.length < inputs.length) return;
  for (const input of grows ? open.slice(0, 1) : open) {
    const port = inputs.length > 1 ? `${input.name} of ${name}` : name;
    report.error('input-not-attached', `No rows reach ${port}. Drag a path to it from another component.`, {
      at: { side: 'input', port: input.name },
    });
  }
}

/** For a component or a task. `connection` is what its `connectionId` leads to, if anything. */
export function checkConnection(
  definition: ConnectionUser,
  connectionId: Id | undefined,
  connection: Connection | undefined,
  report: Report,
): void {
  if (!definition.connection) return;
  const at = { connection: true } as const;
  if (connection) {
    const fault = connectionFault(definition, connection);
    if (fault) report.error('wrong-connection', fault, { at });
  } else if (connectionId) {
    report.error('connection-missing', `Its connection (${connectionId}) no longer exists. Choose another.`, { at });
  } else report.error('no-connection', `Choose a ${definition.connection.join(' or ')} connection.`, { at });
}

export function checkProperties(view: ComponentView, report: Report): void {
  for (const { name, message } of view.propertyFaults)
    report.error('invalid-property', message, { at: { property: name } });
  const { inputColumnProperties, outputColumnProperties, outputProperties } = view.surroundings.definition;
  for (const { settings, ...at } of partsOf(view.component, 'properties')) {
    const ofColumn = at.side === 'input' ? inputColumnProperties : outputColumnProperties;
    const schema = at.column ? ofColumn : outputProperties;
    if (!schema || !settings.properties) continue;
    for (const { message } of parseSettings(schema, settings.properties).faults) {
      report.error('invalid-property', `${settings.name}: ${message}`, { at });
    }
  }
}
