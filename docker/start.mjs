// The container's command. The first start writes the sample workspace, and adds the two servers to its connections.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const workspace = process.argv[2];
const file = join(workspace, 'millrace.json');
const secret = 'SAMPLE_DATABASES';

if (!existsSync(file)) {
  execFileSync('millrace', ['init', workspace]);
  const settings = JSON.parse(readFileSync(file, 'utf8'));
  Object.assign(settings.connections, {
    postgres: {
      kind: 'postgres',
      name: 'PostgreSQL',
      secret,
      settings: { host: 'postgres', database: 'sample', user: 'millrace' },
    },
    sqlserver: {
      kind: 'sqlserver',
      name: 'SQL Server',
      secret,
      settings: { host: 'sqlserver', database: 'sample', user: 'sa', trustServerCertificate: true },
    },
  });
  writeFileSync(file, `${JSON.stringify(settings, null, 2)}\n`);
}

// Every address inside the container; Compose publishes the port on loopback only.
const server = spawn('millrace', ['serve', workspace, '--host', '0.0.0.0'], {
  stdio: 'inherit',
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill(signal));
server.on('exit', (code) => process.exit(code ?? 1));
