import type { Locator } from '@playwright/test';
import type { Designer } from './support/designer.ts';
import { boxOf, drag, expect, seriousViolations } from './support/index.ts';

/** The control flow, as a user with a mouse works it. */
export class Tasks {
  readonly #designer: Designer;

  constructor(designer: Designer) {
    this.#designer = designer;
  }

  node(name: string) {
    return this.#designer.canvas.getByRole('group', { name, exact: true });
  }

  /** The part of a task, or of a container, that takes clicks. */
  title(name: string) {
    return this.node(name).getByText(name, { exact: true });
  }

  constraint(from: string, to: string) {
    return this.#designer.canvas.getByRole('group', { name: `Constraint from ${from} to ${to}`, exact: true });
  }

  async show() {
    await this.#designer.canvas.getByRole('button', { name: 'Control flow' }).click();
  }

  async fit() {
    await this.#designer.canvas.getByRole('button', { name: 'Fit the flow' }).click();
  }

  /** Drags from the toolbox to a point of the window, or into a container, and names the task. */
  async add(title: string, name: string, at: { x: number; y: number } | string) {
    await drag(this.#tool(title), typeof at === 'string' ? await this.inside(at) : at);
    await expect(this.node(title)).toBeFocused();
    await this.#rename(name);
  }

  /** Double-clicks in the toolbox. The task follows the selected one, or goes into it if that is an empty container. */
  async addNext(title: string, name: string) {
    await this.#tool(title).dblclick();
    await this.node(title).focus();
    await this.#rename(name);
  }

  #tool(title: string) {
    return this.#designer.page
      .getByRole('list', { name: 'Tasks', exact: true })
      .getByRole('button', { name: title, exact: true });
  }

  async #rename(name: string) {
    const { page, canvas } = this.#designer;
    await page.keyboard.press('F2');
    await canvas.getByRole('textbox', { name: 'Task name' }).fill(name);
    await page.keyboard.press('Enter');
  }

  /** A point of the window in the free room at the bottom of a container. */
  async inside(container: string) {
    const { x, y, width, height } = await boxOf(this.node(container));
    return { x: x + width / 3, y: y + height - 12 };
  }

  async join(from: string, to: string) {
    const { x, y, height } = await boxOf(this.title(to));
    await drag(this.node(from).locator('[data-port=bottom]'), { x: x + 10, y: y + height / 2 });
  }

  /** Opens the editor, lets `work` fill it in, and closes it. */
  async edit(target: string | Locator, work: (editor: Locator) => Promise<unknown>) {
    const { editor } = this.#designer;
    await (typeof target === 'string' ? this.title(target) : target.locator('text')).dblclick();
    await work(editor);
    await editor.getByRole('button', { name: 'Close the editor' }).click();
    await this.fit();
  }

  /** Ends on the handler's canvas. */
  async addHandler(owner: string, event: string) {
    await this.title(owner).click({ button: 'right' });
    await this.#designer.page.getByRole('menuitem', { name: 'Event handlers' }).click();
    await this.#designer.editor.getByLabel('Add a handler').selectOption(event);
  }

  /** Chooses "New variable…" in a list of variables, and makes one. */
  async newVariable(list: Locator, name: string, number?: string) {
    await list.selectOption({ label: 'New variable…' });
    const dialog = this.#designer.page.getByRole('dialog');
    await dialog.getByLabel('Name').fill(name);
    if (number) {
      await dialog.getByLabel('Data type').selectOption('DT_I4');
      await dialog.getByRole('textbox', { name: 'Value' }).fill(number);
    }
    await dialog.getByRole('button', { name: 'Create' }).click();
    await expect(list).toHaveValue(`User::${name}`);
  }

  /** In both themes, axe finds nothing serious, and the page does not scroll. */
  async expectAccessible() {
    const { page } = this.#designer;
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
      await page.waitForFunction(() => !document.getAnimations().some((each) => each instanceof CSSTransition));
      expect(await seriousViolations(page)).toEqual([]);
    }
    const size = await page.locator('html').evaluate(({ scrollWidth, scrollHeight }) => [scrollWidth, scrollHeight]);
    expect(size).toEqual([1280, 720]);
  }
}
