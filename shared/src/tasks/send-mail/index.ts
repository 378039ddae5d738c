import * as z from 'zod';
import { numbered } from '../../document/index.ts';
import { field } from '../../fields/index.ts';
import { ownFile } from '../../metadata/index.ts';
import { defineTask } from '../definition.ts';
import { parseMailboxes } from './addresses.ts';

export * from './addresses.ts';

/** SSIS lists attachments in one text, with bars between them. */
export const splitAttachments = (text: string): string[] =>
  text
    .split('|')
    .map((path) => path.trim())
    .filter(Boolean);

const text = z.string().default('');
const addressFields = ['from', 'to', 'cc', 'bcc'] as const;

export const sendMail = defineTask({
  kind: 'sendMail',
  title: 'Send Mail',
  summary: 'Sends a message, with files attached, through a mail server.',
  icon: 'mail',
  connection: ['mail'],
  properties: z.object({
    from: field(text, { label: 'From' }),
    to: field(text, { label: 'To', help: 'Put ; or , between addresses.' }),
    cc: field(text, { label: 'Cc', advanced: true }),
    bcc: field(text, { label: 'Bcc', advanced: true }),
    subject: field(text, { label: 'Subject', wide: true }),
    bodySource: field(numbered({ direct: 0, variable: 2, file: 1 }).default('direct'), {
      label: 'Message comes from',
      options: { direct: 'This task', variable: 'A variable', file: 'A file' },
    }),
    body: field(text, { label: 'Message', editor: 'multiline', when: ({ bodySource }) => bodySource === 'direct' }),
    bodyVariable: field(text, {
      label: 'Message variable',
      editor: 'variable',
      when: ({ bodySource }) => bodySource === 'variable',
    }),
    bodyFile: field(text, {
      label: 'Message file',
      holds: 'fileConnection',
      when: ({ bodySource }) => bodySource === 'file',
    }),
    attachments: field(z.array(z.string()).default([]), {
      label: 'Attachments',
      item: 'attachment',
      help: 'Relative to the package. An expression puts | between paths.',
      fromText: (paths) => ({ attachments: splitAttachments(paths) }),
    }),
    priority: field(numbered({ high: 1, normal: 3, low: 5 }).default('normal'), {
      label: 'Priority',
      options: { high: 'High', normal: 'Normal', low: 'Low' },
      advanced: true,
    }),
  }),
  subtitle: ({ to, subject }) => subject || to,
  reads: ({ bodySource, bodyVariable }) => (bodySource === 'variable' ? [bodyVariable] : []),

  prerequisiteReads: ['attachments', 'bodySource', 'bodyFile'],
  prerequisite(view) {
    const { attachments, bodySource, bodyFile } = view.properties;
    const body = bodySource === 'file' ? view.knownConnection(bodyFile) : undefined;
    const files = [...attachments.flatMap(splitAttachments).map((path) => ownFile(path)), ...(body ? [body] : [])];
    return files.length > 0 ? { kind: 'files', files } : undefined;
  },

  validate(view) {
    const { properties, report, task } = view;
    for (const property of addressFields) {
      const { mailboxes, misfit } = parseMailboxes(properties[property]);
      const at = { property };
      if (misfit !== undefined) {
        const message = `${JSON.stringify(misfit)} is not a mail address. Write ann@example.com, or Ann Lee <ann@example.com>.`;
        report.error('mail-address', message, { at });
      } else if (property === 'from' && mailboxes.length !== 1)
        report.error('mail-address', 'Give the one address that the message is from.', { at });
    }
    const mayBeGiven = (['cc', 'bcc'] as const).some((name) => task.propertyExpressions?.[name]);
    if (!mayBeGiven && !/[^\s;,]/.test(properties.to + properties.cc + properties.bcc))
      report.error('property-missing', 'Say whom the message goes to.', { at: { property: 'to' } });
    if (properties.bodySource === 'variable') view.requireReadable('bodyVariable', properties.bodyVariable);
    if (properties.bodySource === 'file') view.requireFileConnection('bodyFile', properties.bodyFile);
  },
});
