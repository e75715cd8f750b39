import { AxeBuilder } from '@axe-core/playwright';
import type { FrameLocator, Page } from 'playwright-core';
import { signInPath } from '../../server/demo/simulator/shell/sign-in.ts';
import type { Campus } from './stack.ts';

export { openChromium } from './chromium.ts';

type Place = Pick<Campus, 'sim' | 'course'>;

/** The tool's frame in whichever simulator page is showing. */
export function toolFrame(page: Page): FrameLocator {
  return page.frameLocator('#tool_content');
}

/** Signs in to the simulator and opens one of its pages, such as `/conversations`. */
export async function visitCanvas(
  page: Page,
  { sim }: Place,
  userId: string,
  next: string,
  realUser?: string,
) {
  await page.goto(sim.url + signInPath(userId, { next, ...(realUser && { realUser }) }));
}

/** Opens Kith as a person does, in Canvas's cross-site frame, and waits for its first page. */
export async function openKith(
  page: Page,
  place: Place,
  userId: string,
  { path = `/courses/${place.course.id}/external_tools/1`, realUser = '' } = {},
): Promise<FrameLocator> {
  await visitCanvas(page, place, userId, path, realUser);
  const kith = toolFrame(page);
  await kith
    .locator('body:not([inert]):not(:has(#relay, [data-submit-on-load])) h1')
    .first()
    .waitFor();
  return kith;
}

/** WCAG 2.2 AA violations inside the tool's frame, or in the whole page if it has none. */
export async function violationsIn(page: Page): Promise<string[]> {
  const axe = new AxeBuilder({ page }).withTags([
    'wcag2a',
    'wcag2aa',
    'wcag21a',
    'wcag21aa',
    'wcag22aa',
  ]);
  if ((await page.locator('#tool_content').count()) > 0) axe.include(['#tool_content', 'html']);
  else axe.setLegacyMode();
  const { violations } = await axe.analyze();
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' | ')}`);
}
