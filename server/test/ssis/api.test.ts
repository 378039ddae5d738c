import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectionRoutes, importRoutes, packageRoutes } from '@millrace/shared/api';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { serveSample } from '../serve.ts';
import { caller, conmgr, dtsx } from './files.ts';

let server: Awaited<ReturnType<typeof serveSample>>;
beforeAll(async () => {
  server = await serveSample();
});
afterAll(() => server.close());

async function send(files, to = server, choices = undefined) {
  const sent = Object.entries(files).map(([path, text]) => ({ path, base64: Buffer.from(text).toString('base64') }));
  return (await to.call(importRoutes.import, { files: sent, choices })).body.packages;
}

const documentOf = async (file) => (await server.call(packageRoutes.open, { file })).body.document;

test('an item leaves the report once it is mended', async () => {
  const [{ file, report }] = await send({ 'Login.dtsx': dtsx({ own: 'Initial Catalog=Shop;User ID=etl;' }) });
  expect(report).toMatchObject([{ code: 'missing-password' }]);
  expect((await server.call(importRoutes.report, { file })).body.items).toEqual(report);
  const connection = (await documentOf(file)).connections[report[0].place.connection];
  await server.call(connectionRoutes.storePassword, { connection, password: 'typed' });
  expect((await server.call(importRoutes.report, { file })).body.items).toEqual([]);
});

test("what is lost of a project's connection or parameter is reported for each package that uses it", async () => {
  const expression = (name, text) => `<DTS:PropertyExpression DTS:Name="${name}">${text}</DTS:PropertyExpression>`;
  const manager = conmgr('Initial Catalog=Shop;User ID=etl;')
    .replace('DTS:ConnectionString=', 'DTS:Retain="True" $&')
    .replace('<DTS:ObjectData>', (start) =>
      [expression('ConnectRetryCount', '3'), expression('Password', '@[$Project::DbPassword]'), start].join(''),
    );
  const parameters = `<SSIS:Parameters xmlns:SSIS="www.microsoft.com/SqlServer/SSIS"><SSIS:Parameter SSIS:Name="DbPassword">
    <SSIS:Properties><SSIS:Property SSIS:Name="Value">opensesame</SSIS:Property><SSIS:Property SSIS:Name="DataType">18</SSIS:Property></SSIS:Properties>
  </SSIS:Parameter></SSIS:Parameters>`;
  const own = await serveSample();
  onTestFinished(() => own.close());
  const [{ file, report }] = await send(
    { 'A.dtsx': dtsx(), 'Sales.conmgr': manager, 'Project.params': parameters },
    own,
  );
  expect(report.map(({ message }) => message)).toEqual([expect.stringContaining('DbPassword held a password')]);
  expect((await own.call(importRoutes.report, { file })).body.items).toEqual(report);
});

test('a missing .conmgr is reported until its stand-in is filled in', async () => {
  const [{ file, report }] = await send({ 'Alone.dtsx': dtsx() });
  expect(report).toMatchObject([{ code: 'missing-connection' }]);
  const { document, version } = (await server.call(packageRoutes.open, { file })).body;
  Object.assign(document.connections[report[0].place.connection], { kind: 'sqlite', settings: { path: 'a.db' } });
  await server.call(packageRoutes.save, { file, document, version });
  expect((await server.call(importRoutes.report, { file })).body.items).toEqual([]);
});

test('a package that needs project files is exported as a zip', async () => {
  const [{ file }] = await send({ 'etl/A.dtsx': dtsx(), 'etl/Sales.conmgr': conmgr() });
  const { download } = (await server.call(importRoutes.export, { file, document: await documentOf(file) })).body;
  expect(download.path).toBe('A.zip');
  expect(Buffer.from(download.base64, 'base64').toString('latin1')).toMatch(/A\.dtsx.*Sales\.conmgr/s);
});

test('nothing is written outside the workspace, or in its private folder', async () => {
  mkdirSync(join(server.outside, 'elsewhere'));
  symlinkSync(join(server.outside, 'elsewhere'), join(server.root, 'link'));
  const own = dtsx({ own: 'Integrated Security=SSPI' });
  expect(await send({ '../Up.dtsx': own, '.millrace/In.dtsx': own, 'link/Out.dtsx': own })).toMatchObject([
    { file: '_./Up.mill.json' },
    { file: '_millrace/In.mill.json' },
    { error: expect.stringContaining('outside the folders') },
  ]);
  expect(readdirSync(join(server.outside, 'elsewhere'))).toEqual([]);
});

const parameters = (
  id,
  value,
) => `<SSIS:Parameters xmlns:SSIS="www.microsoft.com/SqlServer/SSIS"><SSIS:Parameter SSIS:Name="Region">
  <SSIS:Properties><SSIS:Property SSIS:Name="ID">{${id}}</SSIS:Property><SSIS:Property SSIS:Name="Value">${value}</SSIS:Property>
  <SSIS:Property SSIS:Name="DataType">18</SSIS:Property></SSIS:Properties></SSIS:Parameter></SSIS:Parameters>`;

const project = (version) => ({
  'Main.dtsx': caller,
  'Child.dtsx': dtsx({ sql: `DELETE FROM ${version}` }),
  'Sales.conmgr': conmgr(`Initial Catalog=${version};User ID=etl;`),
  'Project.params': parameters(version, version),
});

async function withOldProject() {
  const own = await serveSample();
  onTestFinished(() => own.close());
  await send(project('old'), own);
  const saved = (file) => readFileSync(join(own.root, file), 'utf8');
  return { own, saved, shared: (part) => Object.values(JSON.parse(saved('millrace.json'))[part]) };
}

test('an import names all that is in its way, and replaces only what it is told to', async () => {
  const { own, saved, shared } = await withOldProject();
  const [connection, parameter] = [
    { kind: 'connection', name: 'Sales' },
    { kind: 'parameter', name: 'Region' },
  ];
  const child = { kind: 'package', name: 'Child.mill.json' };
  expect((await send(project('new'), own)).map(({ clashes }) => clashes)).toContainEqual([
    connection,
    parameter,
    child,
  ]);

  const choices = [
    { ...connection, choice: 'replace' },
    { ...parameter, choice: 'keepMine' },
  ];
  expect(await send(project('new'), own, choices)).toContainEqual(expect.objectContaining({ clashes: [child] }));
  expect(saved('Child.mill.json')).toContain('DELETE FROM old');
  expect(shared('connections').find(({ name }) => name === 'Sales').settings.database).toBe('new');
  expect(shared('parameters')).toMatchObject([{ value: 'old' }]);
});

test('with both kept, the new packages use the new parameter and call each other', async () => {
  const { own, saved, shared } = await withOldProject();
  const before = saved('Main.mill.json');
  const clashes = (await send(project('new'), own)).flatMap((each) => each.clashes);
  await send(
    project('new'),
    own,
    clashes.map((clash) => ({ ...clash, choice: 'keepBoth' })),
  );
  expect(saved('Main.mill.json')).toBe(before);
  expect(
    shared('parameters')
      .map(({ name, value }) => `${name}=${value}`)
      .sort(),
  ).toEqual(['Region 2=new', 'Region=old']);
  expect(Object.values(JSON.parse(saved('Main 2.mill.json')).tasks)).toMatchObject([
    { properties: { package: 'Child 2.mill.json' }, propertyExpressions: { disabled: '@[$Project::Region 2] == ""' } },
  ]);
});

test('a caller that was not in the way stays as it is when both of its callees are kept', async () => {
  const { own, saved } = await withOldProject();
  const before = saved('Main.mill.json');
  const files = { ...project('old'), 'Child.dtsx': project('new')['Child.dtsx'] };
  const child = { kind: 'package', name: 'Child.mill.json' };
  expect((await send(files, own)).flatMap(({ clashes = [] }) => clashes)).toEqual([child]);
  expect((await send(files, own, [{ ...child, choice: 'keepBoth' }])).filter(({ error }) => error)).toEqual([]);
  expect(saved('Main.mill.json')).toBe(before);
});

test('a shared connection that the user has renamed outlives another import', async () => {
  const { own, saved, shared } = await withOldProject();
  writeFileSync(join(own.root, 'millrace.json'), saved('millrace.json').replace('"name": "Sales"', '"name": "Mine"'));
  await send({ 'Sales.conmgr': project('new')['Sales.conmgr'] }, own);
  expect(shared('connections').find(({ name }) => name === 'Mine')).toMatchObject({ settings: { database: 'old' } });
});
