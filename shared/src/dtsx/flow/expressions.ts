import { bindExpression, displayExpression, tokenize } from '../../expressions/index.ts';
import { replaceEmbedded } from '../carry/references.ts';
import type { ComponentReader } from './component-reader.ts';
import type { ComponentWriter } from './component-writer.ts';
import { type CustomProperties, expressible } from './properties.ts';

function respellFunctions(text: string, respell: (name: string) => string): string {
  const tokens = tokenize(text);
  const pieces = tokens.map((token, index) => {
    const isCalled = token.kind === 'name' && tokens[index + 1]?.text === '(';
    return text.slice(tokens[index - 1]?.to ?? 0, token.from) + (isCalled ? respell(token.text) : token.text);
  });
  return pieces.join('');
}

/** SSIS's stored form has brackets around the names of functions. Without it, columns are bound by name. */
export function readExpression(reader: ComponentReader, part: CustomProperties): string | undefined {
  const written = part.text('Expression') ?? part.text('FriendlyExpression');
  if (written === undefined) return undefined;
  const withIds = replaceEmbedded(written, (refId) => reader.select(refId)?.column.lineageId ?? refId);
  const columns = reader.input().model.columns.map(({ lineageId: id, name }) => ({ id, name, componentName: '' }));
  return bindExpression(
    respellFunctions(withIds, (name) => name.replace(/^\[(\w+)\]$/, '$1')),
    columns,
  );
}

export function writeExpression(writer: ComponentWriter, part: CustomProperties, expression = ''): void {
  const bracketed = respellFunctions(expression, (name) =>
    /^\[|^null$/i.test(name) ? name : `[${name.toUpperCase()}]`,
  );
  const { columns } = writer.view.getVirtualInput('Input');
  const withKeys = (text: string): string => replaceEmbedded(text, (id) => writer.originKey(id));
  part
    .add('Expression', withKeys(bracketed), { containsID: 'true' })
    .add('FriendlyExpression', withKeys(displayExpression(expression, columns)), {
      containsID: 'true',
      ...expressible,
    });
}
