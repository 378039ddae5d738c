import { type Command, InvalidArgumentError } from 'commander';
import { collect } from './options.ts';

interface ServeOptions {
  readonly port: number;
  readonly host: string;
  readonly allow?: string[];
  readonly allowHost?: string[];
  readonly allowEnv?: string[];
  readonly allowPrograms?: boolean;
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

async function serve(folder: string, options: ServeOptions): Promise<void> {
  const { port, host, allow, allowHost, allowEnv = [], allowPrograms } = options;
  const [{ startServer }, { Workspace }] = await Promise.all([
    import('../api/server.ts'),
    import('../workspace/index.ts'),
  ]);
  const workspace = new Workspace(folder, allow, { allowedVariables: allowEnv, forbidsPrograms: !allowPrograms });
  const token = process.env.MILLRACE_TOKEN || workspace.token();
  const server = await startServer({ workspace, token, host, port, hostNames: allowHost });
  console.error(`Millrace is serving ${workspace.root}. Open this address, and stop with Ctrl-C:`);
  console.log(`${server.origin}/?token=${encodeURIComponent(token)}`);
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => void server.close().then(() => process.exit()));
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the designer on a workspace')
    .argument('[folder]', 'the workspace', '.')
    .option('--port <number>', 'the port, or 0 for any free one', parsePort, 4747)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--allow <folder>', 'another folder whose files packages may use (repeatable)', collect)
    .option('--allow-host <name>', 'another host name under which browsers reach it (repeatable)', collect)
    .option('--allow-env <name>', 'let configurations read this environment variable (repeatable)', collect)
    .option('--allow-programs', 'let packages run programs, which can do whatever the server may')
    .action(serve);
}
