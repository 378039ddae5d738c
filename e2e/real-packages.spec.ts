import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  childrenOf,
  dataFlowIds,
  emptyWorkspace,
  handlerAround,
  isHandler,
  type PackageDocument,
  serialize,
  taskIdsWhere,
} from '../shared/src/document/index.ts';
import { importPackage, importProject } from '../shared/src/dtsx/index.ts';
import { expect, test } from './support/index.ts';

const corpus = join(import.meta.dirname, '../../shared/dtsx/packages');

/** Imports the packages of formats 6 and 8 into the workspace, with their projects' connections and parameters. */
function importCorpus(folder: string) {
  const files = readdirSync(corpus, { recursive: true, encoding: 'utf8' }).sort();
  const read = (pattern: RegExp) =>
    files
      .filter((file) => pattern.test(file))
      .map((file) => ({ name: basename(file), text: readFileSync(join(corpus, file), 'utf8') }));
  const { connections, parameters } = importProject(read(/\.(conmgr|params)$/));
  const workspace = { ...emptyWorkspace, connections, parameters };
  writeFileSync(join(folder, 'millrace.json'), serialize(workspace));
  return read(/\.dtsx$/)
    .filter(({ text }) => /"PackageFormatVersion">[68]</.test(text))
    .map(({ name, text }, index) => {
      const imported = importPackage(text, { name: basename(name, '.dtsx'), workspace });
      if ('fault' in imported) throw new Error(`${name}: ${imported.fault.message}`);
      const file = `${index} ${basename(name, '.dtsx')}.mill.json`;
      writeFileSync(join(folder, file), serialize(imported.document));
      return { file, content: imported.document };
    });
}

/** The ids of all that a canvas must draw: a data flow's, an event handler's, or else the control flow's. */
function idsOn(document: PackageDocument, canvas?: string) {
  const { tasks, constraints, notes } = document;
  const flows = dataFlowIds(document);
  const canvasWithin = (parent = '') => (flows.includes(parent) ? parent : handlerAround(document, parent));
  const drawn = Object.entries({ ...tasks, ...notes })
    .filter(([id, { parent }]) => !isHandler(tasks[id]) && canvasWithin(parent) === canvas)
    .map(([id]) => id);
  const arrows = Object.keys(constraints).filter((id) => drawn.includes(constraints[id].to));
  const { components, paths } = tasks[canvas ?? ''] ?? {};
  return [...drawn, ...arrows, ...Object.keys({ ...components, ...paths })].sort();
}

/** In the page: what is drawn, which boxes cover part of another, and whether any is in view at a size to read. */
function drawing() {
  const ids = [...document.querySelectorAll<HTMLElement>('.react-flow__node, .react-flow__edge')].map(
    ({ dataset }) => dataset.id,
  );
  const nodes = [...document.querySelectorAll('.react-flow__node')].map((node) => ({
    name: node.ariaLabel,
    isContainer: node.matches('.react-flow__node-container'),
    box: node.getBoundingClientRect(),
  }));
  const meet = (a: DOMRect, b: DOMRect) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const holds = (a: DOMRect, b: DOMRect) =>
    a.left < b.left && b.right < a.right && a.top < b.top && b.bottom < a.bottom;
  const overlaps = nodes.flatMap((first, index) =>
    nodes
      .slice(index + 1)
      .filter(({ box }) => meet(first.box, box) && !(first.isContainer && holds(first.box, box)))
      .map(({ name }) => `${first.name} and ${name}`),
  );
  const view = document.querySelector('.react-flow')?.getBoundingClientRect();
  const zoom = new DOMMatrix(document.querySelector<HTMLElement>('.react-flow__viewport')?.style.transform).a;
  const isLegible = nodes.length === 0 || (zoom >= 0.5 && nodes.some(({ box }) => view && meet(view, box)));
  return { ids: ids.sort(), overlaps, isLegible };
}

test('every real package draws all of its tasks, data flows and event handlers legibly', async ({
  designer,
  page,
  workspace,
}) => {
  test.skip(!existsSync(corpus), `The real SSIS packages are not at ${corpus}.`);
  test.slow();
  await designer.open();
  // The packages name their authors' servers, which must not be called.
  await designer.setOffline(true);
  const packages = importCorpus(workspace);
  expect(packages.length).toBeGreaterThan(70);

  const trail = page.locator('nav[aria-label=Breadcrumb]');
  async function expectDrawn(file: string, document: PackageDocument, canvas?: string) {
    const what = `${file} ${document.tasks[canvas ?? '']?.name ?? 'control flow'}`;
    await expect
      .poll(() => page.evaluate(drawing), { message: what, intervals: [20] })
      .toEqual({ ids: idsOn(document, canvas), overlaps: [], isLegible: true });
  }
  const followLink = (query: Record<string, string>) =>
    page.evaluate(
      (search) => {
        history.pushState(null, '', search);
        dispatchEvent(new PopStateEvent('popstate'));
      },
      `?${new URLSearchParams(query)}`,
    );

  for (const { file, content } of packages) {
    await followLink({ package: file });
    await page.waitForFunction((name) => document.title.startsWith(name), basename(file, '.mill.json'));
    const flows = dataFlowIds(content);
    const [first, ...others] = childrenOf(content, undefined);
    const opensAtFlow = others.length === 0 && flows.includes(first);
    if (opensAtFlow) await trail.getByRole('button', { name: 'Control flow' }).dispatchEvent('click');
    for (const handler of [undefined, ...taskIdsWhere(content, isHandler)]) {
      if (handler) await followLink({ package: file, handler });
      await expectDrawn(file, content, handler);
      for (const [index, flowId] of flows.filter((id) => handlerAround(content, id) === handler).entries()) {
        if (index > 0) await trail.locator('select').selectOption(flowId, { force: true });
        else await page.locator(`[data-id="${flowId}"]`).dispatchEvent('dblclick');
        await expectDrawn(file, content, flowId);
      }
    }
  }
});
