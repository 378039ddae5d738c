import type * as z from 'zod';
import { smtp } from '../../connections/index.ts';
import { nameFor } from '../../dtsx/settings.ts';
import { managedClass, objectData, type TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { element, find, findAll, prefixed, type XmlElement } from '../../dtsx/xml/element.ts';
import { type sendMail as definition, splitAttachments } from './index.ts';

const path = 'ObjectData/SendMailTaskData';
const sources = { direct: 'DirectInput', variable: 'Variable', file: 'FileConnection' };
const priorities = { high: 'High', normal: 'Normal', low: 'Low' };

const setting = (xml: XmlElement | undefined, name: string): string | undefined =>
  xml?.attributes[`SendMailTask:${name}`];

export const sendMail: TaskMapping<z.output<typeof definition.properties>> = {
  kind: 'sendMail',
  classes: ['Microsoft.SendMailTask', managedClass('Tasks.SendMailTask.SendMailTask', 'SendMailTask')],
  expressions: {
    connection: 'SmtpConnection',
    from: 'FromLine',
    to: 'ToLine',
    cc: 'CCLine',
    bcc: 'BCCLine',
    subject: 'Subject',
    bodySource: 'MessageSourceType',
    body: 'MessageSource',
    bodyVariable: 'MessageSource',
    bodyFile: 'MessageSource',
    attachments: 'FileAttachments',
    priority: 'Priority',
  },
  matches: (xml) => find(xml, path) !== undefined,

  read({ reader, id, task, xml }) {
    const data = find(xml, path);
    task.connection = reader.findConnection(setting(data, 'SMTPServer'), smtp.kind);
    const bodySource = nameFor(sources, setting(data, 'MessageSourceType')) ?? 'direct';
    const message = setting(data, 'MessageSource');
    return {
      from: setting(data, 'From'),
      to: setting(data, 'To'),
      cc: setting(data, 'CC'),
      bcc: setting(data, 'BCC'),
      subject: setting(data, 'Subject'),
      bodySource,
      body: bodySource === 'direct' ? message : undefined,
      bodyVariable: bodySource === 'variable' ? reader.variableName(message, id) : undefined,
      bodyFile: bodySource === 'file' ? reader.findConnection(message, 'file') : undefined,
      attachments: findAll(data, 'Attachments').flatMap((each) => splitAttachments(setting(each, 'FileName') ?? '')),
      priority: nameFor(priorities, setting(data, 'Priority')),
    };
  },

  write({ writer, task, xml, properties }) {
    const { from, to, cc, bcc, subject, priority, bodySource, body, bodyVariable, bodyFile } = properties;
    if (bodySource === 'file') writer.use(bodyFile);
    const message = { direct: body, variable: bodyVariable, file: writer.connection(bodyFile)?.name }[bodySource];
    const attributes = prefixed('SendMailTask', {
      SMTPServer: writer.connectionGuid(task.connection),
      From: from || undefined,
      To: to || undefined,
      CC: cc || undefined,
      BCC: bcc || undefined,
      Subject: subject || undefined,
      Priority: priority !== 'normal' && priorities[priority],
      MessageSourceType: bodySource !== 'direct' && sources[bodySource],
      MessageSource: message || undefined,
    });
    const attachments = properties.attachments
      .flatMap(splitAttachments)
      .map((file) => element('SendMailTask:Attachments', { 'SendMailTask:FileName': file }));
    const namespace = { 'xmlns:SendMailTask': 'www.microsoft.com/sqlserver/dts/tasks/sendmailtask' };
    xml.children.push(
      objectData(element('SendMailTask:SendMailTaskData', { ...attributes, ...namespace }, attachments)),
    );
  },
};
