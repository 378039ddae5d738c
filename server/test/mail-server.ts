import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode });

/**
 * A real SMTP server on loopback, which keeps what it is sent in `messages`: mailparser's fields, with `recipients`,
 * `user` and `secure` from the session. It refuses recipients that start with "nobody".
 * `login` is the `{ user, password }` that it demands, and `tls` the `{ key, cert }` with which it offers STARTTLS.
 * Other options are smtp-server's own.
 */
export async function startMailServer({ login = undefined, tls = undefined, ...options } = {}) {
  const [messages, logins] = [[], []];
  const server = new SMTPServer({
    ...tls,
    disabledCommands: [...(tls ? [] : ['STARTTLS']), ...(login ? [] : ['AUTH'])],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth({ username, password }, _session, done) {
      logins.push(username);
      if (username === login.user && password === login.password) done(null, { user: username });
      else done(refusal(535, 'Wrong login'));
    },
    onRcptTo: ({ address }, _session, done) => done(address.startsWith('nobody') ? refusal(550, 'No such user') : null),
    async onData(stream, { envelope, user, secure }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      messages.push({ ...(await simpleParser(stream)), recipients, user, secure });
      done();
    },
    ...options,
  });
  // A client that refuses the certificate just hangs up.
  server.on('error', () => {});
  const sockets = [];
  server.server.on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address();
  return {
    port,
    url: `smtp://127.0.0.1:${port}`,
    messages,
    logins,
    /** Cuts its clients off without a word. */
    hangUp: () => sockets.map((socket) => socket.destroy()),
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}
