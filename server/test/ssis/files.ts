import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { globSync } from 'tinyglobby';
import { onTestFinished } from 'vitest';
import { ZipFile } from 'yazl';
import { runBuilt } from '../built-program.ts';

export const realPackages = resolve('../shared/dtsx/packages');
export const hasRealPackages = existsSync(realPackages);
if (!hasRealPackages) console.warn(`There is no ${realPackages}, so the tests of real packages are skipped.`);

const namespace = 'xmlns:DTS="www.microsoft.com/SqlServer/Dts"';
const connectionId = '{11111111-1111-1111-1111-111111111111}';

const manager = (string, more = '') => `<DTS:ConnectionManager ${more} DTS:ObjectName="Sales"
    DTS:DTSID="${connectionId}" DTS:CreationName="OLEDB">
  <DTS:ObjectData><DTS:ConnectionManager DTS:ConnectionString="Provider=SQLNCLI11.1;Data Source=localhost;${string}" /></DTS:ObjectData>
</DTS:ConnectionManager>`;

/** The project connection Sales. */
export const conmgr = (string = 'Initial Catalog=Shop;Integrated Security=SSPI;') => manager(string, namespace);

/** A package that runs one statement on Sales: its own, given a connection string, or else the project's. */
export const dtsx = ({ own = undefined, sql = 'DELETE FROM t' } = {}) => `<?xml version="1.0"?>
<DTS:Executable ${namespace} DTS:refId="Package" DTS:ExecutableType="Microsoft.Package" DTS:ObjectName="Package">
  <DTS:Property DTS:Name="PackageFormatVersion">8</DTS:Property>
  ${own ? `<DTS:ConnectionManagers>${manager(own, 'DTS:refId="Package.ConnectionManagers[Sales]"')}</DTS:ConnectionManagers>` : ''}
  <DTS:Executables>
    <DTS:Executable DTS:refId="Package\\Empty" DTS:CreationName="Microsoft.ExecuteSQLTask"
        DTS:ExecutableType="Microsoft.ExecuteSQLTask" DTS:ObjectName="Empty">
      <DTS:ObjectData>
        <SQLTask:SqlTaskData xmlns:SQLTask="www.microsoft.com/sqlserver/dts/tasks/sqltask"
            SQLTask:Connection="${connectionId}" SQLTask:SqlStatementSource="${sql}" />
      </DTS:ObjectData>
    </DTS:Executable>
  </DTS:Executables>
</DTS:Executable>`;

export function zipOf(files) {
  const zip = new ZipFile();
  for (const [name, contents] of Object.entries(files)) zip.addBuffer(Buffer.from(contents), name);
  zip.end();
  return buffer(zip.outputStream);
}

/** A folder of these files, which goes when the test ends. */
export function folderWith(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'millrace-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const folder = {
    path: (path) => join(root, path),
    read: (path, encoding = 'utf8') => readFileSync(join(root, path), encoding),
    write(path, contents) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), contents);
    },
    list: (path) => globSync('**/*', { cwd: join(root, path), dot: true }).sort(),
    millrace: (...args) => runBuilt(args, { cwd: root }),
  };
  for (const [path, contents] of Object.entries(files)) folder.write(path, contents);
  return folder;
}
