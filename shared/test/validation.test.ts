import { describe, expect, test } from 'vitest';
import { analyze, createEnvironment } from '../src/analysis/index.ts';
import { dt } from '../src/types/index.ts';
import { described, Flow } from './flow.ts';

const columns = { id: dt('DT_I4'), UnitCost: dt('DT_NUMERIC', 10, 2), name: dt('DT_WSTR', 20) };
const answer = (actual) => ({ description: described(actual) });

/** A source, and two destinations behind a Multicast. */
function design() {
  const flow = new Flow();
  const source = flow.table('source', 'orders', columns);
  const multicast = flow.after(source, 'multicast');
  const sinks = ['first', 'second'].map((name) => {
    const sink = flow.table('destination', name, { ...columns, name: dt('DT_WSTR', 100) });
    flow.attach(multicast, sink);
    sink.input('Input').autoMap();
    return sink;
  });
  return { flow, source, multicast, sinks };
}

/** The flow after a change that no command would make. */
function tampered(flow, change) {
  const document = structuredClone(flow.document);
  change(document.tasks[flow.id], document);
  return new Flow(document);
}

describe('connected validation', () => {
  test('a changed table needs new metadata when connected, is no finding offline, and is mended by its fix', () => {
    const { flow, source, sinks } = design();
    const mappings = sinks[0].input('Input').mappings;
    const answers = [[source, answer({ ...columns, name: dt('DT_WSTR', 50), extra: dt('DT_BOOL') })]];
    const connected = flow.analyze(answers);
    expect(connected.components.get(source.id).status).toBe('VS_NEEDSNEWMETADATA');
    expect(connected.diagnostics).toMatchObject([
      {
        severity: 'error',
        message: 'orders differs from the stored metadata: name is DT_WSTR(50), not DT_WSTR(20) and extra is new.',
      },
    ]);
    expect(flow.codes()).toEqual([]);

    connected.diagnostics[0].fixes[0].apply(flow.edit);
    expect(flow.codes(answers)).toEqual([]);
    expect(sinks[0].input('Input').mappings).toEqual(mappings);
    expect(flow.columnsOf(source).map(({ name }) => name)).toEqual(['id', 'UnitCost', 'name', 'extra']);
  });

  test('a rename in letter case only is a warning, and a refresh keeps the lineage id', () => {
    const { flow, source } = design();
    const before = flow.columnsOf(source)[1].id;
    const actual = { id: columns.id, unitcost: columns.UnitCost, name: columns.name };
    expect(flow.analyze([[source, answer(actual)]]).diagnostics).toMatchObject([
      { severity: 'warning', code: 'metadata-stale' },
    ]);
    source.reinitializeMetadata(described(actual));
    expect(flow.columnsOf(source)[1]).toMatchObject({ id: before, name: 'unitcost' });
  });

  test('a snapshot that was edited by hand is caught', () => {
    const { flow, sinks } = design();
    const edited = tampered(flow, ({ components }) => {
      components[sinks[0].id].inputs[0].externalMetadata.columns[2].type = dt('DT_WSTR', 999);
    });
    expect(edited.codes()).toEqual([]);
    expect(edited.codes([[sinks[0], answer({ ...columns, name: dt('DT_WSTR', 100) })]])).toEqual(['metadata-stale']);
  });

  test('it is skipped when validateExternalMetadata is false', () => {
    const { flow, source } = design();
    source.setValidateExternalMetadata(false);
    expect(flow.codes([[source, answer({ other: dt('DT_I4') })]])).toEqual([]);
  });

  test("a type that the database leaves open stays the user's through a refresh", () => {
    const flow = new Flow();
    const open = { total: { type: dt('DT_NUMERIC', 38, 10), typeIsAssumed: true } };
    const source = flow.table('source', 'sums', open);
    const output = source.output('Output');
    output.setExternalDataTypeProperties(output.externalColumns[0].id, dt('DT_I4'));
    source.reinitializeMetadata(described(open));
    expect(flow.columnsOf(source)[0].type).toEqual(dt('DT_I4'));
    expect(flow.codes([[source, answer(open)]])).toEqual([]);
  });

  test('a dead connection is one problem, however many components use it', () => {
    const { flow, source, sinks } = design();
    const dead = { error: 'Nothing answers.', blame: 'connection' };
    const { diagnostics } = flow.analyze([source, ...sinks].map((component) => [component, dead]));
    expect(diagnostics).toMatchObject([{ code: 'connection-failed', place: { connection: true } }]);
  });
});

describe('disconnected validation', () => {
  test('a dropped column is one problem that names everyone who used it', () => {
    const { flow, source, sinks } = design();
    source.reinitializeMetadata(described({ id: columns.id, name: columns.name }));
    const { diagnostics, components } = flow.analyze();
    expect(diagnostics.map(({ message }) => message)).toEqual([
      'UnitCost no longer arrives from upstream. This also affects second.',
    ]);
    expect(sinks.map(({ id }) => components.get(id).status)).toEqual(['VS_NEEDSNEWMETADATA', 'VS_NEEDSNEWMETADATA']);
  });

  test('a source that is not set up yet is the only problem in its flow', () => {
    const flow = new Flow();
    const source = flow.add('databaseSource');
    flow.attach(flow.after(source, 'multicast'), flow.table('destination', 'out', columns));
    expect(flow.codes()).toEqual(['no-connection']);
    expect(flow.analyze().components.get(source.id).status).toBe('VS_ISBROKEN');
  });

  test('the wrong kind of connection is refused by name', () => {
    const flow = new Flow();
    const connection = flow.edit.putConnection({ name: 'Orders file', kind: 'file', settings: { path: 'a.csv' } });
    expect(() => flow.add('databaseSource', { connection })).toThrow(
      'Database Source needs a database connection, but Orders file is a File connection.',
    );
  });

  test('a snapshot that is not used asks for no mappings', () => {
    const { flow, sinks } = design();
    const unused = tampered(flow, ({ components }) => {
      Object.assign(components[sinks[0].id].inputs[0].externalMetadata, { isUsed: false, mappings: {} });
    });
    expect(unused.codes()).not.toContain('nothing-mapped');
  });

  test('rows redirected to nowhere draw a warning', () => {
    const { flow, sinks } = design();
    sinks[0].input('Input').setDispositions({ onError: 'redirect' });
    expect(flow.analyze().diagnostics).toMatchObject([{ severity: 'warning', code: 'error-output-unattached' }]);
  });
});

describe('what a merge or a text editor can leave behind', () => {
  test('a missing port or an impossible type makes a component corrupt', () => {
    const { flow, source, multicast } = design();
    const statusAfter = (id, change) =>
      tampered(flow, ({ components }) => change(components[id]))
        .analyze()
        .components.get(id).status;
    expect(statusAfter(multicast.id, (component) => component.inputs.pop())).toBe('VS_ISCORRUPT');
    expect(
      statusAfter(source.id, (component) =>
        Object.assign(component.outputs[0].columns[0], { type: dt('DT_WSTR', -1) }),
      ),
    ).toBe('VS_ISCORRUPT');
  });

  test('a dangling path is reported, and its fix removes it', () => {
    const { flow, sinks } = design();
    const merged = tampered(flow, ({ components }) => delete components[sinks[0].id]);
    expect(merged.codes()).toEqual(['path-dangling']);
    merged.analyze().diagnostics[0].fixes[0].apply(merged.edit);
    expect(merged.codes()).toEqual([]);
  });

  test('a cycle is reported', () => {
    const flow = new Flow();
    const first = flow.add('multicast');
    const second = flow.after(first, 'multicast');
    const merged = tampered(flow, ({ paths }) => {
      paths.back = { from: { component: second.id, port: 'Output 1' }, to: { component: first.id, port: 'Input' } };
    });
    expect(merged.codes()).toContain('path-cycle');
  });

  test('an unknown kind is a placeholder that passes its columns on, and commands keep what is foreign', () => {
    const { flow, multicast } = design();
    const imported = tampered(flow, ({ components }) =>
      Object.assign(components[multicast.id], { kind: 'fuzzy', foreign: { xml: '<a/>' } }),
    );
    imported.edit.renameComponent(multicast.id, 'Fuzzy');
    expect(imported.codes()).toEqual(['unknown-component']);
    expect(imported.edit.component(multicast.id).value.foreign).toEqual({ xml: '<a/>' });
  });
});

test('an edit is analysed again only as far as it changes columns', () => {
  const { flow, source, multicast, sinks } = design();
  const before = flow.analyze().components;
  multicast.setDescription('Two copies');
  const after = flow.analyze().components;
  expect([source, multicast, ...sinks].map(({ id }) => after.get(id) === before.get(id))).toEqual([
    true,
    false,
    true,
    true,
  ]);
  expect(analyze(flow.document, createEnvironment()).components.get(source.id)).not.toBe(after.get(source.id));
});
