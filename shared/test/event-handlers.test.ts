import { describe, expect, it } from 'vitest';
import { Formulas, isEssential, tasksBefore } from '../src/analysis/index.ts';
import { childrenOf, handlersOf } from '../src/document/index.ts';
import { allShapesOf, sceneOf } from '../src/layout/index.ts';
import { dt } from '../src/types/index.ts';
import { Flow } from './flow.ts';

function withHandler(event = 'OnError') {
  const flow = new Flow();
  const { edit } = flow;
  const handler = edit.addEventHandler(flow.id, event);
  const inner = edit.addTask('sequence', { name: 'Tell', parent: handler });
  return { flow, edit, handler, inner, formulas: () => new Formulas(edit.document, edit.environment) };
}

describe('an event handler', () => {
  it('has a canvas of its own, and leaves its owner a task', () => {
    const { flow, edit, handler, inner } = withHandler();
    const note = edit.putNote({ text: 'Why', parent: handler });
    const deeper = edit.addTask('expression', { parent: inner });
    const nested = edit.addTask('expression', { parent: edit.addEventHandler(deeper, 'OnWarning') });
    const drawn = (canvas) =>
      [...sceneOf(edit.document, canvas).values()].map(({ id, type, parent }) => [id, type, parent]);
    expect(drawn(undefined)).toEqual([[flow.id, 'task', undefined]]);
    expect(drawn(handler)).toEqual([
      [inner, 'container', undefined],
      [deeper, 'task', inner],
      [note, 'note', undefined],
    ]);
    expect(allShapesOf(edit.document).map(({ id }) => id)).toContain(nested);
  });

  it('takes no constraint, name or handler, and no name from a task beside it', () => {
    const { flow, edit, handler, inner } = withHandler();
    const ofPackage = edit.addEventHandler(undefined, 'OnError');
    expect(() => edit.putConstraint({ from: flow.id, to: ofPackage, outcome: 'success' })).toThrow(
      'only its event starts',
    );
    expect(() => edit.putConstraint({ from: ofPackage, to: flow.id, outcome: 'success' })).toThrow(
      'only its event starts',
    );
    expect(() => edit.putConstraint({ from: flow.id, to: inner, outcome: 'success' })).toThrow('same container');
    expect(() => edit.renameTask(handler, 'Mine')).toThrow('from its event');
    expect(() => edit.addEventHandler(handler, 'OnError')).toThrow('cannot have handlers');
    expect(() => edit.addEventHandler(undefined, 'OnTuesday')).toThrow('no event "OnTuesday"');
    edit.renameTask(flow.id, 'OnError');
    expect(flow.codes()).toEqual([]);
  });

  it('stays the only one for its event when it changes its event or its owner', () => {
    const { flow, edit, handler } = withHandler();
    const other = edit.addEventHandler(undefined, 'OnWarning');
    edit.setTaskParent(other, flow.id);
    expect(handlersOf(edit.document, flow.id)).toEqual([handler, other]);
    edit.setTaskProperty(other, 'event', 'OnPreExecute');
    expect(edit.document.tasks[other].name).toBe('OnPreExecute');
    expect(() => edit.setTaskParent(edit.addEventHandler(undefined, 'OnError'), flow.id)).toThrow('already has');
    expect(() => edit.setTaskProperty(other, 'event', 'OnError')).toThrow(
      'Data Flow already has a handler for OnError.',
    );
  });

  it('goes with its owner, and takes its variables along', () => {
    const { flow, edit, handler } = withHandler();
    edit.putVariable({ name: 'Text', type: dt('DT_I4'), value: '0', scope: handler });
    edit.removeTask(flow.id);
    expect(Object.keys({ ...edit.document.tasks, ...edit.document.variables })).toEqual([]);
  });

  it('is reported when a merge has doubled it, and the fix keeps the tasks and variables of both', () => {
    const { flow, edit, handler, inner } = withHandler();
    const second = edit.addEventHandler(flow.id, 'OnWarning');
    const other = edit.addTask('sequence', { name: 'Log', parent: second });
    const variable = edit.putVariable({ name: 'n', type: dt('DT_I4'), value: '0', scope: second });
    const { tasks } = edit.document;
    const merged = new Flow({ ...edit.document, tasks: { ...tasks, [second]: tasks[handler] } });
    const [problem, ...rest] = merged.problems();
    expect([problem.message, rest]).toEqual(['Data Flow has two handlers for OnError. Keep one.', []]);
    problem.fixes[0].apply(merged.edit);
    const [kept] = handlersOf(merged.document, flow.id);
    expect(childrenOf(merged.document, kept)).toEqual([other, inner]);
    expect(merged.document.variables[variable].scope).toBe(kept);
    expect(merged.codes()).toEqual([]);
  });

  it('has no problems while it, or all of its owner’s, are switched off', () => {
    const { flow, edit, handler } = withHandler();
    edit.addTask('expression', { parent: handler });
    expect(flow.codes()).toEqual(['property-missing']);
    edit.updateTask(flow.id, { disableEventHandlers: true });
    expect(flow.codes()).toEqual([]);
    edit.updateTask(flow.id, { disableEventHandlers: false });
    edit.updateTask(handler, { disabled: true });
    expect(flow.codes()).toEqual([]);
  });

  it('may come before its owner’s work only for the events that do', () => {
    for (const [event, isBefore] of [
      ['OnPreExecute', true],
      ['OnError', false],
      ['OnPostExecute', false],
    ]) {
      const { flow, inner, formulas } = withHandler(event);
      expect(tasksBefore(formulas(), flow.id).includes(inner)).toBe(isBefore);
    }
  });
});

describe('a task is essential to a run', () => {
  it('unless it lies in a handler', () => {
    const { flow, inner, formulas } = withHandler();
    expect([flow.id, inner].map((id) => isEssential(formulas(), id))).toEqual([true, false]);
  });

  it.each([
    ['its handler passes no error on', ({ edit, handler }) => edit.setTaskProperty(handler, 'propagate', false)],
    [
      'its handler sets Propagate',
      ({ edit, inner }) =>
        edit.setTaskProperty(
          edit.addTask('expression', { parent: inner }),
          'expression',
          '@[System::Propagate] = FALSE',
        ),
    ],
    ['it is tried again', ({ edit, flow }) => edit.updateTask(flow.id, { retry: { times: 1, seconds: 0 } })],
    ['its outcome is forced', ({ edit, flow }) => edit.updateTask(flow.id, { forcedOutcome: 'completion' })],
  ])('unless %s', (_, change) => {
    const made = withHandler();
    change(made);
    expect(isEssential(made.formulas(), made.flow.id)).toBe(false);
  });
});

describe('settings', () => {
  it.each([
    [{ retry: { times: 0, seconds: 1 } }, '1 to 1,000 times'],
    [{ retry: { times: 1, seconds: Number.NaN } }, '0 to 86,400 seconds'],
    [{ transaction: 'supported' }, 'required or notSupported'],
    [{ isolationLevel: 'chaos' }, 'one of readUncommitted'],
    [{ maxErrors: 1.5 }, 'whole number'],
    [{ failParentOnFailure: 'yes' }, 'failParentOnFailure: '],
    [{ maxConcurrentExecutables: 2 }, 'no setting "maxConcurrentExecutables"'],
  ])('of a task refuse %j', (settings, reason) => {
    const { edit, id } = new Flow();
    expect(() => edit.updateTask(id, settings)).toThrow(reason);
  });

  it('refuse a retry on a container, and report one that a file has', () => {
    const { edit } = new Flow();
    const [id, retry] = [edit.addTask('sequence'), { times: 2, seconds: 0 }];
    expect(() => edit.updateTask(id, { retry })).toThrow('only tasks are tried again');
    expect(() => edit.updatePackage({ maxConcurrentExecutables: 0 })).toThrow('from 1, or -1');
    const stored = new Flow({ ...edit.document, tasks: { [id]: { ...edit.document.tasks[id], retry } } });
    expect(stored.codes()).toEqual(['retry-on-container']);
  });

  it('need a checkpoint file that this system can have', () => {
    const flow = new Flow();
    const use = (file) => flow.edit.updatePackage({ checkpoints: { usage: 'ifExists', save: true, file } });
    use(' ');
    expect(flow.codes()).toEqual(['checkpoint-file-missing']);
    use('C:\\Jobs\\load.chk');
    expect(flow.codes()).toEqual(['checkpoint-windows-path']);
    flow.problems()[0].fixes[0].apply(flow.edit);
    expect([flow.document.checkpoints.file, flow.codes()]).toEqual(['load.chk', []]);
  });
});
