import { join } from 'node:path';
import { connectionRoutes } from '@millrace/shared/api';
import { readConnectionString, smtp } from '@millrace/shared/connections';
import { unboundedText } from '@millrace/shared/types';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loginFault } from '../../src/mail/smtp.ts';
import { openPackage } from '../../src/ssis/open-package.ts';
import { certificateFor } from '../connectors/certificates.ts';
import { startMailServer } from '../mail-server.ts';
import { serveSample } from '../serve.ts';
import { RunnablePackage } from './package.ts';

const login = { user: 'etl', password: 'hunter2!' };
const tls = certificateFor('IP:127.0.0.1');

async function mailServer(options = {}) {
  const server = await startMailServer(options);
  onTestFinished(server.close);
  return server;
}

const connectionTo = ({ port }, settings = {}) => ({
  name: 'Mail',
  kind: 'smtp',
  settings: { host: '127.0.0.1', port, ...settings },
  ...('user' in settings && { secret: 'MAIL' }),
});

class Mailing extends RunnablePackage {
  constructor(server, properties = {}, settings = {}) {
    super();
    this.secrets.MAIL = login.password;
    this.write('root.pem', tls.cert);
    const connection = this.edit.putConnection(connectionTo(server, settings), 'mail');
    const usual = { connection, from: 'etl@example.com', to: 'ann@example.com', subject: 'Done' };
    this.mail = this.task('sendMail', 'Mail', { ...usual, ...properties });
  }

  /** Sets a property from a variable that a task assigns, so that only the run knows its value. */
  compute(property, value) {
    this.variable(property, unboundedText, '');
    const expression = `@[User::${property}] = ${JSON.stringify(value)}`;
    this.link(this.task('expression', `Set ${property}`, { expression }), this.mail);
    this.edit.setPropertyExpression({ task: this.mail }, property, `@[User::${property}]`);
    return this;
  }

  /** The run's error, and how its one commit ended. */
  async outcome(options = {}) {
    const commits = [];
    const { error } = await this.start({
      ...options,
      hear: ({ kind }) => /^(commit|undone)/.test(kind) && commits.push(kind),
    });
    return { error: error?.message, commit: commits.at(-1) };
  }
}

const sent = { commit: 'committed' };

describe('Send Mail', () => {
  it('sends to all recipients, with its priority and attachments, and hides Bcc', async () => {
    const server = await mailServer();
    const pack = new Mailing(server, {
      to: 'ann@example.com; "Lee, Bo" <bo@example.com>,',
      cc: 'cy@example.com',
      bcc: 'di@example.com',
      subject: 'Größe',
      body: 'One\n.\nTwo',
      priority: 'high',
    }).compute('attachments', 'out\\a.csv | b.bin|');
    pack.write('out/a.csv', 'id\n1\n');
    pack.write('b.bin', Buffer.from([0, 255, 10]));
    expect(await pack.outcome({ confined: true })).toEqual(sent);
    const [message] = server.messages;
    expect(message.recipients).toEqual(['ann', 'bo', 'cy', 'di'].map((name) => `${name}@example.com`));
    expect(message).toMatchObject({ subject: 'Größe', text: 'One\n.\nTwo' });
    expect(message.headers.get('priority')).toBe('high');
    expect([message.to.value[1].name, message.bcc]).toEqual(['Lee, Bo', undefined]);
    expect(message.attachments.map(({ filename, content }) => [filename, content.toString('latin1')])).toEqual([
      ['a.csv', 'id\n1\n'],
      ['b.bin', '\0\xff\n'],
    ]);
  });

  it('takes its text from a variable or a file', async () => {
    const server = await mailServer();
    const [first, second] = [new Mailing(server), new Mailing(server, { bodySource: 'file' })];
    first.variable('Text', unboundedText, 'From a variable');
    first.edit.setTaskProperty(first.mail, 'bodySource', 'variable');
    first.edit.setTaskProperty(first.mail, 'bodyVariable', 'User::Text');
    second.edit.setTaskProperty(
      second.mail,
      'bodyFile',
      second.file('body.txt', Buffer.from('\ufeffFrom a file', 'utf16le')),
    );
    for (const pack of [first, second]) await pack.start();
    expect(server.messages.map(({ text }) => text.trim())).toEqual(['From a variable', 'From a file']);
  });

  it('lets no text add a header or a recipient', async () => {
    const server = await mailServer();
    const extra = '\r\nBcc: eve@example.com\r\n\r\nText';
    expect(await new Mailing(server).compute('subject', `Hi${extra}`).outcome()).toEqual(sent);
    for (const [property, value] of [
      ['to', `ann@example.com${extra}`],
      ['to', 'ann@example.com eve@example.com'],
      ['cc', 'Team: eve@example.com'],
      ['from', `"Etl${extra}" <etl@example.com>`],
    ])
      expect((await new Mailing(server).compute(property, value).outcome()).error).toMatch(/is not a mail address/);
    expect(server.messages).toMatchObject([
      { recipients: ['ann@example.com'], subject: 'Hi Bcc: eve@example.com Text' },
    ]);
  });

  it.each([
    ['missing.csv', /no file .*missing\.csv/],
    ['../other.csv', /outside the folders/],
    ['.millrace/token', /outside the folders/],
  ])('sends nothing with the attachment %s', async (path, message) => {
    const server = await mailServer();
    const pack = new Mailing(server).compute('attachments', path);
    pack.write('.millrace/token', 'token');
    expect(await pack.outcome({ confined: true })).toEqual({ error: expect.stringMatching(message) });
    expect(server.messages).toEqual([]);
  });

  it('takes an address for the name of a file, and fetches nothing', async () => {
    const server = await mailServer();
    const pack = new Mailing(server, { attachments: [`http://127.0.0.1:${server.port}/a.csv`] });
    expect((await pack.outcome()).error).toMatch(/There is no file/);
  });

  it('fails on a refused recipient, and says who got the message', async () => {
    const server = await mailServer();
    expect(await new Mailing(server, { cc: 'nobody@example.com' }).outcome()).toEqual({
      error: expect.stringMatching(/refused nobody@example.com \(550 No such user\)\. The message went to ann@/),
      commit: 'committed',
    });
    expect(await new Mailing(server, { to: 'nobody@example.com' }).outcome()).toEqual({
      error: expect.stringMatching(/refused every recipient/),
      commit: 'undone',
    });
  });

  it('leaves the outcome open when the server does not answer, or the run is cancelled', async () => {
    const silent = await mailServer({ onData: (stream) => stream.resume().on('end', silent.hangUp) });
    expect(await new Mailing(silent).outcome()).toEqual({
      error: expect.stringMatching(/may or may not have been sent/),
      commit: 'committing',
    });
    const cancel = new AbortController();
    const cancelling = await mailServer({ onData: () => cancel.abort() });
    expect(await new Mailing(cancelling).outcome({ signal: cancel.signal })).toMatchObject({ commit: 'committing' });
  });
});

describe('a mail connection', () => {
  it.each([
    ['starttls', {}],
    ['prefer', {}],
    ['tls', { secure: true }],
  ])('signs in over %s, only to a server whose certificate it trusts', async (encryption, options) => {
    const server = await mailServer({ login, tls, ...options });
    const settings = { encryption, user: login.user };
    expect((await new Mailing(server, {}, settings).outcome()).error).toMatch(/certificate/);
    expect(server.logins).toEqual([]);
    expect(await new Mailing(server, {}, { ...settings, rootCertificate: 'root.pem' }).outcome()).toEqual(sent);
    expect(server.messages).toMatchObject([{ user: 'etl', secure: true }]);
  });

  it('refuses a certificate for another host, a server without STARTTLS, and a wrong password', async () => {
    const other = certificateFor('DNS:mail.example');
    const pack = new Mailing(
      await mailServer({ tls: other }),
      {},
      { encryption: 'starttls', rootCertificate: 'root.pem' },
    );
    pack.write('root.pem', other.cert);
    expect((await pack.outcome()).error).toMatch(/does not match certificate/);
    const plain = await mailServer({ login });
    expect((await new Mailing(plain, {}, { encryption: 'starttls', user: 'etl' }).outcome()).error).toMatch(/STARTTLS/);
    expect(plain.logins).toEqual([]);
    expect(await new Mailing(plain, {}, { user: 'other' }).outcome()).toEqual({
      error: expect.stringMatching(/refused the login of other \(535/),
    });
  });

  it('sends a password in the clear only on loopback, or where that is allowed', () => {
    const fault = (settings, isEncrypted = false) => loginFault(smtp.settings.parse(settings), isEncrypted);
    for (const host of ['mail.example', '127.0.0.1.example']) expect(fault({ host })).toMatch(/password was not sent/);
    expect(fault({ host: 'mail.example' }, true)).toBeUndefined();
    expect(fault({ host: 'mail.example', allowClearLogin: true })).toBeUndefined();
    expect(fault({ host: '127.0.0.1' })).toBeUndefined();
  });

  it.each([
    ['smtp://mail.example', { host: 'mail.example', port: 25, encryption: 'prefer' }],
    ['smtps://a%40b:pw@mail.example', { host: 'mail.example', port: 465, encryption: 'tls', user: 'a@b' }],
    ['smtp://[::1]:587?encryption=starttls', { host: '::1', port: 587, encryption: 'starttls' }],
    [
      'SmtpServer=relay:2525;UseWindowsAuthentication=False;EnableSsl=True;',
      { host: 'relay', port: 2525, encryption: 'starttls' },
    ],
  ])('is read from %s', (text, settings) => {
    const read = readConnectionString(text);
    expect([read.kind, read.settings, read.faults]).toEqual(['smtp', settings, []]);
  });

  it('is not read with an option that could have asked for encryption', () => {
    expect(readConnectionString('smtp://mail.example?requireTLS=true').faults).toHaveLength(1);
  });

  it('is replaced by --connection, and set by an expression', async () => {
    const [server, unused] = [await mailServer({ login }), await mailServer()];
    const url = `smtp://etl:${login.password}@127.0.0.1:${server.port}`;
    const pack = new Mailing(unused);
    pack.save('Main.mill.json');
    const { document, scope } = await openPackage(join(pack.folder, 'Main.mill.json'), { Mail: url });
    expect(document.connections.mail.settings).toMatchObject({ port: server.port, user: 'etl' });
    expect(Object.values(scope.secrets)).toEqual([login.password]);
    pack.edit.setPropertyExpression({ connection: 'mail' }, 'connectionString', JSON.stringify(url));
    expect(await pack.outcome()).toEqual(sent);
    expect([server.messages.length, unused.messages.length]).toEqual([1, 0]);
  });

  it('is tested by the designer, once its host is approved', async () => {
    const [server, designer] = [await mailServer({ login }), await serveSample()];
    onTestFinished(designer.close);
    const connection = connectionTo(server, { user: 'etl' });
    const test = async () =>
      (await designer.call(connectionRoutes.test, { connection, password: login.password })).body;
    expect(await test()).toMatchObject({ ok: false, unapproved: [{ address: `127.0.0.1:${server.port}` }] });
    await designer.call(connectionRoutes.storePassword, { connection, password: login.password });
    expect(await test()).toMatchObject({ ok: true });
    expect([server.logins, server.messages]).toEqual([['etl'], []]);
  });
});
