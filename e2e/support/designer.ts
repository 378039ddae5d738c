import { expect, type Locator, type Page } from '@playwright/test';
import type { Server } from './product.ts';

/** The designer, as a user with a mouse works it. */
export class Designer {
  readonly page: Page;
  readonly canvas: Locator;
  /** The docked Advanced Editor. */
  readonly editor: Locator;
  readonly problems: Locator;
  readonly saveState: Locator;
  readonly #server: Server;

  constructor(page: Page, server: Server) {
    this.page = page;
    this.#server = server;
    this.canvas = page.getByRole('region', { name: 'Canvas' });
    this.editor = page.getByRole('complementary', { name: 'Advanced Editor' });
    this.problems = page.getByRole('list', { name: 'Problems' }).getByRole('listitem');
    this.saveState = page.getByRole('status', { name: 'Save state' });
  }

  /** Visits the start URL, or a link to this package. */
  async open(file?: string) {
    await this.page.goto(this.#server.url + (file ? `&${new URLSearchParams({ package: file })}` : ''));
  }

  /** Gives an empty canvas, in the file `name.mill.json`. */
  async newPackage(name: string) {
    if (this.page.url() === 'about:blank') await this.open();
    await this.page.getByRole('button', { name: /^Packages/ }).click();
    await this.page.getByRole('button', { name: 'New package' }).click();
    await this.page.getByRole('textbox', { name: 'Name' }).fill(name);
    await this.page.getByRole('button', { name: 'Create' }).click();
    await expect(this.canvas.getByText('Start with a source')).toBeVisible();
  }

  /** Its `data-status` is the validation status. */
  node(name: string) {
    return this.canvas.getByRole('group', { name, exact: true }).locator('[data-status]');
  }

  path(from: string, to: string) {
    return this.canvas.getByRole('group', { name: `Path from ${from} to ${to}`, exact: true });
  }

  /** Drags from the toolbox, to put the component's centre at a point of the canvas. */
  async add(title: string, at: { x: number; y: number }) {
    await this.tab('Toolbox');
    const tool = this.page.getByRole('list', { name: 'Components' }).getByRole('button', { name: title, exact: true });
    await tool.dragTo(this.canvas, { targetPosition: at });
  }

  /** Drags from an output, by default the first, to a component or to one of its inputs. */
  async connect(from: string, to: string, { output = '', input = '' } = {}) {
    const ports = this.node(from).locator(output ? `[data-output="${output}"]` : '[data-output]');
    await ports.first().hover();
    await this.page.mouse.down();
    const box = await (input ? this.node(to).locator(`[data-input="${input}"]`) : this.node(to)).boundingBox();
    if (!box) throw new Error(`${to} is not in view.`);
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 4 });
    await this.page.mouse.up();
  }

  async rename(name: string, to: string) {
    await this.node(name).click();
    await this.page.keyboard.press('F2');
    await this.canvas.getByRole('textbox', { name: 'Component name' }).fill(to);
    await this.page.keyboard.press('Enter');
  }

  /** Opens the Advanced Editor, at a tab if one is named. */
  async edit(name: string, tab?: string) {
    await this.node(name).dblclick();
    await expect(this.editor).toBeVisible();
    if (tab) await this.editor.getByRole('tab', { name: tab }).click();
  }

  /** Opens a component's editor from the palette, wherever it is on the canvas. */
  async goTo(name: string) {
    await this.page.keyboard.press('Control+k');
    await this.page.getByRole('combobox', { name: /^Find/ }).fill(name);
    await this.page.getByRole('group', { name: 'Go to' }).getByText(name, { exact: true }).first().click();
    await expect(this.editor.getByRole('heading', { name, exact: true, level: 2 })).toBeVisible();
  }

  /** A tab of the sidebar or of the bottom panel. Returns its panel. */
  async tab(name: string) {
    const pattern = new RegExp(`^${name}\\s*\\d*$`);
    await this.page.getByRole('tab', { name: pattern }).click();
    return this.page.getByRole('tabpanel', { name: pattern });
  }

  async saved() {
    await expect(this.saveState).toHaveText('Saved');
  }

  async setOffline(isOffline: boolean) {
    await this.page.getByRole('switch', { name: 'Work offline' }).setChecked(isOffline);
  }

  /** Runs the package, and expects the run to end so. */
  async run(outcome: 'Succeeded' | 'Failed' = 'Succeeded') {
    await this.page.getByRole('button', { name: 'Run', exact: true }).click();
    await expect(this.page.getByRole('status', { name: 'Run state' })).toContainText(outcome, { timeout: 45_000 });
  }
}
