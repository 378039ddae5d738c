import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import type { Designer } from './designer.ts';

/** The designer has no frames, so axe can do without a second page and without listing what passes. */
const axeOn = (page: Page) => new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });

/** axe finds nothing of any weight in a part of the page, by default the editor. */
export async function expectAccessible({ page }: Designer, within = 'aside[aria-label="Advanced Editor"]') {
  const { violations } = await axeOn(page).include(within).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

/** What axe finds serious anywhere in the page. */
export async function seriousViolations(page: Page) {
  const { violations } = await axeOn(page).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
