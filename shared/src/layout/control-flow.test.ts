import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Flow } from '../../test/flow.ts';
import { sceneOf, tidySceneOf } from './control-flow.ts';
import { overlaps } from './rects.ts';

const measure = fc.integer({ min: -300, max: 600 });
const someTasks = fc.array(
  fc.record({
    kind: fc.constantFrom('sequence', 'executeSql'),
    container: fc.nat(),
    position: fc.option(fc.record({ x: measure, y: measure }), { nil: undefined }),
  }),
  { maxLength: 14 },
);

function packageOf(tasks) {
  const { edit } = new Flow();
  const containers = [undefined];
  for (const { kind, container, position } of tasks) {
    const id = edit.addTask(kind, { parent: containers[container % containers.length], position });
    if (kind === 'sequence') containers.push(id);
  }
  return edit;
}

describe('the scene of a control flow', () => {
  it('keeps each task within its container and clear of its neighbours', () => {
    fc.assert(
      fc.property(someTasks, (tasks) => {
        const scene = sceneOf(packageOf(tasks).document);
        expect(scene.size).toBe(tasks.length + 1);
        for (const shape of scene.values()) {
          const neighbours = [...scene.values()].filter((other) => other !== shape && other.parent === shape.parent);
          expect(neighbours.filter((other) => overlaps(shape, other))).toEqual([]);
          const container = scene.get(shape.parent);
          if (!container) continue;
          const room = [
            container.width - shape.width - shape.offset.x,
            container.height - shape.height - shape.offset.y,
          ];
          expect(Math.min(shape.offset.x, shape.offset.y, ...room)).toBeGreaterThan(0);
        }
      }),
    );
  });

  it('stays as it is once its positions are stored', () => {
    fc.assert(
      fc.property(someTasks, (tasks) => {
        const edit = packageOf(tasks);
        const scene = sceneOf(edit.document);
        for (const { id, offset } of scene.values()) edit.place(id, offset);
        expect(sceneOf(edit.document)).toEqual(scene);
      }),
    );
  });

  it('puts a task that is dropped on the lower edge of another below it', () => {
    const { edit, id } = new Flow();
    edit.place(id, { x: 24, y: 80 });
    const dropped = edit.addTask('expression', { position: { x: -16, y: 128 } });
    const scene = sceneOf(edit.document);
    expect([scene.get(id).y, scene.get(dropped).y]).toEqual([80, 176]);
  });

  it('is tidied with constraints running downwards', () => {
    const { edit, id } = new Flow();
    const first = edit.addTask('sequence', { position: { x: 0, y: 900 } });
    edit.putConstraint({ from: first, to: id, outcome: 'success' });
    const scene = tidySceneOf(edit.document);
    expect(scene.get(id).y).toBeGreaterThan(scene.get(first).y + scene.get(first).height);
  });

  it('shows the tasks that a merge has left without a container, or within each other', () => {
    const { document } = new Flow();
    const task = (name, parent) => ({ kind: 'sequence', name, parent, components: {}, paths: {} });
    const scene = sceneOf({ ...document, tasks: { a: task('A', 'b'), b: task('B', 'a'), c: task('C', 'gone') } });
    expect([...scene.values()].map(({ id, parent }) => [id, parent]).sort()).toEqual([
      ['a', undefined],
      ['b', undefined],
      ['c', undefined],
    ]);
  });
});
