import { type Mailbox, parseMailboxes, type sendMail } from '@millrace/shared/tasks';
import MailComposer from 'nodemailer/lib/mail-composer';
import type * as z from 'zod';
import type { Message } from './smtp.ts';

type Draft = Pick<z.output<typeof sendMail.properties>, 'from' | 'to' | 'cc' | 'bcc' | 'subject' | 'priority' | 'body'>;

export interface Attachment {
  readonly filename: string;
  readonly content: Buffer;
}

const priorityHeaders = {
  high: { 'X-Priority': '1', Importance: 'High' },
  normal: {},
  low: { 'X-Priority': '5', Importance: 'Low' },
};

const mailboxesIn = (text: string): Mailbox[] => parseMailboxes(text).mailboxes;

/** Nodemailer gets only values that are already parsed or read, so no text can make it fetch or add anything. */
export async function compose(draft: Draft, attachments: readonly Attachment[]): Promise<Message> {
  const message = new MailComposer({
    from: mailboxesIn(draft.from)[0],
    to: mailboxesIn(draft.to),
    cc: mailboxesIn(draft.cc),
    bcc: mailboxesIn(draft.bcc),
    subject: draft.subject.replace(/\p{Cc}+/gu, ' ').trim(),
    text: draft.body,
    headers: priorityHeaders[draft.priority],
    // In any other encoding, a text file would get the line ends of mail.
    attachments: attachments.map((each) => ({ ...each, contentTransferEncoding: 'base64' })),
    disableFileAccess: true,
    disableUrlAccess: true,
  }).compile();
  const { from, to } = message.getEnvelope();
  return { envelope: { from: from || '', to }, content: await message.build() };
}
