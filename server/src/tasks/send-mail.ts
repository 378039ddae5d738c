import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Connection } from '@millrace/shared/document';
import { ownFile } from '@millrace/shared/metadata';
import { sendMail, splitAttachments } from '@millrace/shared/tasks';
import { counted, listOf } from '@millrace/shared/wording';
import type * as z from 'zod';
import type { Access } from '../access.ts';
import { placeOf, requireFile } from '../file-operations/places.ts';
import type { Attachment } from '../mail/compose.ts';
import { decodeUnicode } from '../unicode.ts';
import { UserError } from '../user-error.ts';
import { defineRunner, type TaskContext } from './runner.ts';

async function load(file: Connection, access: Access): Promise<Attachment> {
  const { real, link } = placeOf(file, access);
  requireFile(real);
  return { filename: basename(link ?? real), content: await readFile(real) };
}

async function bodyOf({
  properties,
  variables,
  resources,
}: TaskContext<z.output<typeof sendMail.properties>>): Promise<string> {
  const { bodySource, body, bodyVariable, bodyFile } = properties;
  if (bodySource === 'direct') return body;
  if (bodySource === 'variable') return (await variables.read(bodyVariable)).value ?? '';
  const { filename, content } = await load(resources.connection(bodyFile), resources.access);
  return decodeUnicode(content, filename);
}

export const sendMailRunner = defineRunner(sendMail, async (context) => {
  const { task, properties, resources, emit, signal } = context;
  const [{ compose }, { withMailServer }] = await Promise.all([
    import('../mail/compose.ts'),
    import('../mail/smtp.ts'),
  ]);
  const files = properties.attachments.flatMap(splitAttachments).map((path) => load(ownFile(path), resources.access));
  const attachments = await Promise.all(files);
  const message = await compose({ ...properties, body: await bodyOf(context) }, attachments);
  if (message.envelope.to.length === 0) throw new UserError('The message has no recipient. Say whom it goes to.');
  const { accepted, rejected } = await withMailServer(
    resources.connection(),
    resources.access,
    (send) => emit.saving(`the message of ${task.name}`, () => send(message)),
    signal,
  );
  if (rejected.length > 0)
    throw new UserError(`The server refused ${rejected.join(', ')}. The message went to ${listOf([...accepted])}.`);
  return `Sent to ${counted(accepted.length, 'recipient')}`;
});
