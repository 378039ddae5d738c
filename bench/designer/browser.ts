import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { graphOf, type Id, type PackageDocument, serialize, type Task } from '@millrace/shared/document';
import { nodeHeight, nodeWidth } from '@millrace/shared/layout';
import { chromium, type Page } from '@playwright/test';
import { build } from 'esbuild';
import Sqlite from 'libsql';
import { findChromium } from '../../e2e/support/chromium.ts';
import { Server } from '../../e2e/support/product.ts';
import { emptyFolder, inBench, report } from '../measure.ts';
import type { BareGraph } from './bare.tsx';
import { type LargeFlow, tablesFor, wideFlow } from './flows.ts';
import { percentile95, reportTimes } from './percentile.ts';

const rounds = 20;
const mappingWidth = 1000;

/** tsx names inner functions through this helper, which a page does not have. */
const nameHelper = 'globalThis.__name = (value) => value';

function writeWorkspace(packages: Record<string, readonly [PackageDocument, number]>): string {
  const folder = emptyFolder('designer');
  const database = new Sqlite(join(folder, 'db.sqlite'));
  for (const [name, [document, width]] of Object.entries(packages)) {
    writeFileSync(join(folder, `${name}.mill.json`), serialize(document));
    database.exec(tablesFor(document, width));
  }
  database.close();
  return folder;
}

/** Runs in the page. It gives the time of the first frame after the one that drew so many of these elements. */
async function whenDrawn({ selector, count }: { selector: string; count: number }): Promise<number> {
  while (document.querySelectorAll(selector).length < count) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now();
}

/** From the start of the page's load, so with the designer's own start. */
async function timeOpening(page: Page, url: string, count: number): Promise<number> {
  await page.goto(url, { waitUntil: 'commit' });
  const time = await page.evaluate(whenDrawn, { selector: '.react-flow__edge', count });
  await page.waitForLoadState('networkidle');
  return time;
}

async function timeMapping(page: Page): Promise<number> {
  await page.getByRole('tab', { name: 'Properties', exact: true }).click();
  const tab = page.getByRole('tab', { name: 'Column Mapping' });
  await tab.hover();
  const pressed = page.evaluate(
    () =>
      new Promise<number>((resolve) =>
        addEventListener('pointerdown', ({ timeStamp }) => resolve(timeStamp), { once: true }),
      ),
  );
  const drawn = page.evaluate(whenDrawn, { selector: '[data-pane=editor] [role=listbox] [role=option]', count: 2 });
  await tab.click();
  return (await drawn) - (await pressed);
}

/** The pointer moves once in every frame, and each frame starts as soon as the last is done. */
async function timeDrag(page: Page, id: Id): Promise<number[]> {
  await page.bringToFront();
  const node = page.locator(`.react-flow__node[data-id="${id}"]`);
  const box = await node.boundingBox();
  if (!box) throw new Error('The node is not in view.');
  const start = { x: box.x + box.width / 3, y: box.y + box.height / 2 };
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(start.x + 4, start.y + 4, { steps: 2 });
  const { times, places } = await node.evaluate(async (element, { x, y }) => {
    const [times, places] = [[] as number[], new Set<string>()];
    for (let frame = 0, last = 0; frame <= 120; frame++) {
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      if (frame > 0) times.push(now - last);
      last = now;
      places.add(element.style.transform);
      const at = {
        clientX: x + 60 * Math.sin(frame / 9.55),
        clientY: y + 60 * (1 - Math.cos(frame / 9.55)),
        bubbles: true,
        view: window,
      };
      element.dispatchEvent(new MouseEvent('mousemove', at));
    }
    return { times, places: places.size };
  }, start);
  await page.mouse.move(start.x, start.y);
  await page.mouse.up();
  if (places < 30) throw new Error(`The node was drawn in only ${places} places.`);
  return times;
}

/** The same nodes and edges, as large and in the same places as the designer has them. */
async function showBare(page: Page, designer: Page, { document, flowId }: LargeFlow): Promise<void> {
  const { components, paths } = document.tasks[flowId] as Task;
  const view = await designer.locator('.react-flow').evaluate((element) => {
    const {
      e: x,
      f: y,
      a: zoom,
    } = new DOMMatrix(element.querySelector<HTMLElement>('.react-flow__viewport')?.style.transform);
    return { viewport: { x, y, zoom }, width: element.clientWidth, height: element.clientHeight };
  });
  const graph: BareGraph = {
    ...view,
    nodes: Object.entries(components).map(([id, { name }]) => ({
      id,
      position: document.layout[id] ?? { x: 0, y: 0 },
      width: nodeWidth,
      height: nodeHeight,
      data: { label: name },
    })),
    edges: Object.entries(paths).map(([id, { from, to }]) => ({
      id,
      source: from.component,
      target: to.component,
      type: 'smoothstep',
    })),
  };
  const { outputFiles } = await build({
    entryPoints: [inBench('designer/bare.tsx')],
    outdir: 'bare',
    bundle: true,
    minify: true,
    jsx: 'automatic',
    write: false,
  });
  await page.evaluate(`${nameHelper}; globalThis.graph = ${JSON.stringify(graph)}`);
  for (const { path, text: content } of outputFiles)
    await (path.endsWith('.css') ? page.addStyleTag({ content }) : page.addScriptTag({ content }));
  await page.evaluate(whenDrawn, { selector: '.react-flow__edge', count: graph.edges.length });
}

async function repeat<Result>(times: number, work: () => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < times) results.push(await work());
  return results;
}

export async function measureBrowser(flow: LargeFlow, width: number): Promise<void> {
  const task = flow.document.tasks[flow.flowId] as Task;
  const server = new Server(
    writeWorkspace({ Large: [flow.document, width], Wide: [wideFlow(mappingWidth), mappingWidth] }),
  );
  await server.start();
  const launch = (...args: string[]): ReturnType<typeof chromium.launch> =>
    chromium.launch({ executablePath: findChromium(), args });
  const pageIn = async (browser: Awaited<ReturnType<typeof launch>>): Promise<Page> => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await page.addInitScript(nameHelper);
    return page;
  };
  const [large, pathCount] = [`${server.url}&package=Large.mill.json`, Object.keys(task.paths).length];
  let browser = await launch();
  try {
    const page = await pageIn(browser);
    reportTimes('Opening the flow', await repeat(rounds, () => timeOpening(page, large, pathCount)), 1000);
    await page.goto(`${server.url}&package=Wide.mill.json`);
    await page.getByRole('group', { name: 'Wide target', exact: true }).dblclick();
    reportTimes(`Column Mapping on ${mappingWidth} columns`, await repeat(rounds, () => timeMapping(page)), 200);
    await browser.close();

    // At the screen's own rate, both would show 16.7 ms however much of it they used.
    browser = await launch('--disable-frame-rate-limit', '--disable-gpu-vsync');
    const [designer, bare] = [await pageIn(browser), await pageIn(browser)];
    await timeOpening(designer, large, pathCount);
    await designer.getByRole('button', { name: 'Fit the flow' }).click();
    await showBare(bare, designer, flow);
    const id = graphOf(task).order.filter((each) => task.components[each]?.kind === 'multicast')[9] ?? '';
    const turns = await repeat(5, async () => [await timeDrag(designer, id), await timeDrag(bare, id)] as const);
    const [own, baseline] = [turns.flatMap(([times]) => times), turns.flatMap(([, times]) => times)];
    reportTimes('A frame of a drag', own);
    reportTimes('The same in bare React Flow', baseline);
    const ratio = percentile95(own) / percentile95(baseline);
    report('Against bare React Flow', `${ratio.toFixed(2)}×`, { text: 'at most 1.5×', isMet: ratio <= 1.5 });
  } finally {
    await browser.close();
    await server.stop();
  }
}
