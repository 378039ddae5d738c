import { once } from 'node:events';
import { type AddressInfo, isIPv6 } from 'node:net';
import { join } from 'node:path';
import express from 'express';
import helmet from 'helmet';
import { installationFolder } from '../installation.ts';
import { Runner } from '../jobs/runner.ts';
import { StatusError, UserError } from '../user-error.ts';
import type { Workspace } from '../workspace/index.ts';
import { configurationRouter } from './configurations.ts';
import { connectionRouter } from './connections.ts';
import { answerErrors } from './errors.ts';
import { fileRouter } from './files.ts';
import { acceptTokenInUrl, refuseStrangers, requireOwnWorkspace, requireToken } from './gate.ts';
import { generatorRouter } from './generator.ts';
import { hostRouter } from './hosts.ts';
import { importRouter } from './imports.ts';
import { packageRouter } from './packages.ts';
import { readJson } from './read-json.ts';
import { runRouter } from './runs.ts';
import { searchRouter } from './search.ts';

interface ServerOptions {
  readonly workspace: Workspace;
  readonly token: string;
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
  /** Names, besides the loopback ones and `host`, under which browsers reach it. */
  readonly hostNames?: readonly string[];
}

interface RunningServer {
  readonly origin: string;
  close(): Promise<void>;
}

const securityHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: ["'self'"],
      // React Flow and CodeMirror position their elements with inline styles.
      styleSrc: ["'self'", "'unsafe-inline'"],
      imgSrc: ["'self'", 'data:'],
      fontSrc: ["'self'", 'data:'],
      objectSrc: ["'none'"],
      formAction: ["'none'"],
      baseUri: ["'none'"],
      frameAncestors: ["'none'"],
    },
  },
  strictTransportSecurity: false,
});

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { workspace, token, host, port, hostNames = [] } = options;
  const hostInUrl = ['0.0.0.0', '::'].includes(host) ? 'localhost' : isIPv6(host) ? `[${host}]` : host;
  const runner = new Runner(workspace.root);

  const app = express();
  app.use(securityHeaders, refuseStrangers([hostInUrl, ...hostNames]));
  app.get('/api/health', (_request, response) => void response.json({ status: 'ok' }));
  app.use('/api', requireToken(token), requireOwnWorkspace(workspace), readJson);
  const routers = [
    connectionRouter,
    configurationRouter,
    hostRouter,
    searchRouter,
    fileRouter,
    generatorRouter,
    importRouter,
  ];
  app.use('/api', packageRouter(workspace, runner), runRouter(workspace, runner));
  app.use('/api', ...routers.map((routerFor) => routerFor(workspace)));
  app.use('/api', () => {
    throw new StatusError(404, 'There is no such route.');
  });
  app.get('/', acceptTokenInUrl(token));
  app.use(express.static(join(installationFolder, 'dist', 'client')));
  app.use(answerErrors);

  const server = app.listen(port, host);
  // Node's five minutes would cut off a large upload on a slow line.
  server.requestTimeout = 60 * 60 * 1000;
  try {
    await once(server, 'listening');
  } catch (error) {
    await runner.close();
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UserError(
      code === 'EADDRINUSE'
        ? `Port ${port} is in use. Choose another with --port.`
        : `Cannot listen on ${host}: ${message}`,
    );
  }
  return {
    origin: `http://${hostInUrl}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await runner.close();
    },
  };
}
