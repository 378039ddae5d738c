import * as api from '@millrace/shared/api';
import { formatVersion, newPackage } from '@millrace/shared/document';

const isRoute = (value) => typeof value?.path === 'string' && 'request' in value;

/** Every JSON route that the API declares, so that a new one is tested without anyone thinking of it. */
export const jsonRoutes = Object.values(api)
  .flatMap((each) => (typeof each === 'object' ? [each, ...Object.values(each)] : []))
  .filter(isRoute);

/** A value for each field that a request can have. When you add one that names a place, add it to `paths.test.ts`. */
const usualFields = {
  file: 'Main.mill.json',
  to: 'Renamed.mill.json',
  folder: 'generated',
  files: [{ path: 'Sent.dtsx', base64: '' }],
  connection: { name: 'Shop', kind: 'sqlite', settings: { path: 'databases/shop.db' } },
  question: undefined,
  document: newPackage(),
  version: 'stale',
  password: undefined,
  everywhere: false,
  earlier: undefined,
  contacts: [],
  choices: [],
  name: 'Pasted',
  text: 'orders',
  table: { name: 'orders' },
  tables: [{ source: 'orders', destination: 'copied_orders' }],
  columns: [],
  sql: 'SELECT 1',
  source: 'shop',
  destination: 'warehouse',
  createTables: true,
  id: '0',
  componentId: 'none',
  output: 'Output',
  rows: 1,
  keys: [],
  settings: undefined,
  resumes: undefined,
  rulings: undefined,
  focus: { at: [], serial: 0 },
  stretch: {},
};

const notes = { name: 'Notes', kind: 'file', settings: { path: 'data/notes.csv' } };

export const fieldsOf = (route) => Object.keys(route.request.shape);

/** A well-formed request, with the given fields where the route has them. */
export function requestFor(route, given = {}) {
  const ownFields = route === api.fileRoutes.preview && { connection: notes };
  const fields = { ...usualFields, ...ownFields, ...given };
  const { connection } = fields;
  const subject =
    connection.kind === 'file'
      ? { kind: 'file', format: 'flatFile', layout: {} }
      : { kind: 'table', table: fields.table };
  fields.question ??= { connection, subject };
  if (route === api.workspaceRoutes.save) fields.document = { formatVersion };
  if (route === api.connectionRoutes.storePassword) fields.password ??= 'typed';
  const unknown = fieldsOf(route).filter((field) => !(field in fields));
  if (unknown.length > 0) throw new Error(`Give ${unknown.join(', ')} of ${route.path} a value in usualFields.`);
  const request = Object.fromEntries(fieldsOf(route).map((field) => [field, fields[field]]));
  route.request.parse(request);
  return request;
}

export const titled = (routes) => routes.map((route) => [`${route.method} ${route.path}`, route]);
