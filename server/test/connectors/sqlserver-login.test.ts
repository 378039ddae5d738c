import { dt } from '@millrace/shared/types';
import { describe, expect, test } from 'vitest';
import { withSession } from '../../src/connectors/index.ts';
import { listenForTds } from './tds-listener.ts';

const access = { resolvePath: (_, path) => path, secretOf: () => 'hush' };

function signIn({ port }, settings, options = undefined, use = async (_session) => 'connected') {
  const connection = {
    name: 'Shop',
    kind: 'sqlserver',
    settings: { host: '127.0.0.1', port, user: 'ann', ...settings },
  };
  return withSession(connection, access, use, options);
}

describe('mandatory encryption', () => {
  const trusting = { trustServerCertificate: true };

  test.each(['notSupported', 'off'])('sends no login to a server that answers %s', async (answer) => {
    const server = await listenForTds({ answer });
    await expect(signIn(server, trusting)).rejects.toThrow('does not offer encryption, so no login was sent');
    expect(server.logins).toEqual([]);
  });

  test('sends none to such a server when another redirects it there', async () => {
    const replica = await listenForTds({ answer: 'notSupported' });
    const gateway = await listenForTds({ routeTo: replica.port });
    await expect(signIn(gateway, trusting)).rejects.toThrow('does not offer encryption');
    expect(replica.logins).toEqual([]);
  });

  test('sends none until the certificate is trusted', async () => {
    const server = await listenForTds();
    await expect(signIn(server, { hostNameInCertificate: 'db.example' })).rejects.toThrow('self-signed certificate');
    expect(server.logins).toEqual([]);
    await signIn(server, trusting);
    expect(server.logins).toMatchObject([{ password: 'hush', isEncrypted: true }]);
  });
});

describe('optional encryption', () => {
  const optional = { encrypt: 'optional' };

  test.each(['on', 'required'])('is used, with any certificate, when the server answers %s', async (answer) => {
    const server = await listenForTds({ answer });
    await signIn(server, optional);
    expect(server.logins).toMatchObject([{ password: 'hush', isEncrypted: true }]);
  });

  test('is left out only for a server that cannot encrypt', async () => {
    const server = await listenForTds({ answer: 'notSupported' });
    await signIn(server, optional);
    expect(server.logins).toMatchObject([{ password: 'hush', isEncrypted: false }]);
  });

  test('is never left out after a server has shown that it can', async () => {
    const replica = await listenForTds({ answer: 'notSupported' });
    const gateway = await listenForTds({ routeTo: replica.port });
    await expect(signIn(gateway, optional)).rejects.toThrow('does not offer encryption');
    expect([...gateway.logins, ...replica.logins]).toMatchObject([{ isEncrypted: true }]);
  });

  test.each([
    ['notSupported', 'does not offer encryption'],
    ['on', 'self-signed certificate'],
  ])('is mandatory for an Entra token (%s)', async (answer, cause) => {
    const server = await listenForTds({ answer });
    const settings = { ...optional, authentication: 'entraAccessToken', hostNameInCertificate: 'db.example' };
    await expect(signIn(server, settings)).rejects.toThrow(cause);
    expect(server.logins).toEqual([]);
  });
});

describe('a server that is waking up', () => {
  const quick = { encrypt: 'optional', connectRetryInterval: 0 };

  test('is tried until it is there', async () => {
    const server = await listenForTds({ refusals: [40613, 40613, 49918, 40613, 42108] });
    expect(await signIn(server, quick)).toBe('connected');
    expect(server.logins).toHaveLength(6);
  });

  test.each([0, 2])('is tried %i more times if the connection says so', async (connectRetryCount) => {
    const server = await listenForTds({ refusals: Array(9).fill(40613) });
    await expect(signIn(server, { ...quick, connectRetryCount })).rejects.toThrow('Error 40613 happened');
    expect(server.logins).toHaveLength(connectRetryCount + 1);
  });

  test('is not waited for after a cancel', async () => {
    const server = await listenForTds({ refusals: [40613] });
    const stop = new AbortController();
    const attempt = signIn(server, { ...quick, connectRetryInterval: 60 }, { signal: stop.signal });
    await expect.poll(() => server.logins).toHaveLength(1);
    stop.abort(new Error('Cancelled.'));
    await expect(attempt).rejects.toThrow('Cancelled.');
  });
});

test('a wrong password is tried once', async () => {
  const server = await listenForTds({ refusals: [18456] });
  await expect(signIn(server, { encrypt: 'optional' })).rejects.toThrow('Error 18456 happened');
  expect(server.logins).toHaveLength(1);
});

test("the login's own language and date settings stand, unless the connection names a language", async () => {
  const server = await listenForTds();
  await signIn(server, { trustServerCertificate: true });
  expect(server.logins).toMatchObject([{ language: '' }]);
  expect(server.batches.join()).not.toMatch(/language|dateformat|datefirst/i);
  await signIn(server, { trustServerCertificate: true, language: 'British English' });
  expect(server.batches.at(-1)).toBe("SET LANGUAGE N'British English'");
});

test.each([
  [dt('DT_STR', 9, 1252), 'café', 'varchar(8000)'],
  [dt('DT_STR', 9, 1252), null, 'varchar(8000)'],
  [dt('DT_TEXT', 1252), 'x'.repeat(8001), 'varchar(max)'],
  [dt('DT_STR', 9, 1251), 'щи', 'nvarchar(4000)'],
  [dt('DT_WSTR', 9), 'café', 'nvarchar(4000)'],
])("a parameter is a varchar if it is a DT_STR that fits the database's code page (%#)", async (type, value, sent) => {
  const server = await listenForTds();
  const batch = { sql: 'PRINT ?', parameters: [{ type, value, direction: 'input' }], mostRows: 0 };
  await signIn(server, { encrypt: 'optional' }, {}, (session) => session.runBatch(batch));
  expect(server.batches.at(-1)).toContain(`DECLARE @millrace1 ${sent} = @marker1`);
  expect(server.batches.at(-1)).toContain(`@marker1 ${sent}`);
});

test.each([
  [dt('DT_WSTR', 9), 'café', 'varchar(8000)'],
  [dt('DT_I4'), '7', 'varchar(8000)'],
  [dt('DT_WSTR', 9), 'щи', 'nvarchar(4000)'],
  [dt('DT_DBDATE'), '2024-03-31', 'date'],
])(
  'text and integers are sent as varchar when that is asked for, and loses nothing (%#)',
  async (type, value, sent) => {
    const server = await listenForTds();
    const batch = { sql: 'PRINT ?', parameters: [{ type, value, direction: 'input', asVarchar: true }], mostRows: 0 };
    await signIn(server, { encrypt: 'optional' }, {}, (session) => session.runBatch(batch));
    expect(server.batches.at(-1)).toContain(`DECLARE @millrace1 ${sent} = @marker1`);
  },
);
