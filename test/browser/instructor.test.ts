import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { ROUTES } from '../../server/pages/routes.ts';
import { openChromium, openKith, violationsIn, visitCanvas } from '../support/browser.ts';
import { makeHostile } from '../support/hostile.ts';
import { startStack } from '../support/stack.ts';
import { tabFor, visitablePaths } from '../support/tour.ts';

let stack, context, page, hostileIds;
const complaints = [];

beforeAll(async () => {
  const world = generateWorld({ students: 30, weeks: 7, plantedShare: 0.2, coursework: false });
  hostileIds = makeHostile(world);
  stack = await startStack({ world, behaviour: { throttleStatus: null } });
  [context] = await Promise.all([openChromium(), stack.connect()]);
  page = await context.newPage();
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) complaints.push(message.text());
  });
});

afterAll(async () => {
  await context?.close();
  await stack?.stop();
});

const openAsTeacher = () => openKith(page, stack, stack.cast.teacher);
const recipients = () => stack.world.conversations.map(({ participantIds }) => participantIds[1]);
const idOf = async (entry) => (await entry.locator('h3 a').getAttribute('href')).split('/').at(-1);

async function tabTo(control) {
  await control.waitFor();
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press('Tab');
    if (await control.evaluate((element) => element.matches(':focus'))) return;
  }
  throw new Error('The Tab key never reached it.');
}

test('by keyboard alone: launch, read the top flag, message, and see it sent', async () => {
  await visitCanvas(page, stack, stack.cast.teacher, `/courses/${stack.course.id}`);
  await tabTo(page.getByRole('link', { name: 'Class Connections' }).first());
  await page.keyboard.press('Enter');
  const kith = page.frameLocator('#tool_content');
  const top = kith.locator('.entry').first();
  const id = await idOf(top);
  expect(await top.locator('.reasons').innerText()).toMatch(/\w+ \w+/);

  await tabTo(top.getByRole('link', { name: /^Message/ }));
  await page.keyboard.press('Enter');
  await tabTo(kith.getByRole('textbox', { name: 'Subject' }));
  await page.keyboard.type('Typed on the keys');
  await tabTo(kith.getByRole('button', { name: 'Send' }));
  await page.keyboard.press('Enter');

  await kith.locator(':focus', { hasText: 'Message sent to' }).waitFor();
  expect([await idOf(top), await top.getByText('Contacted', { exact: true }).count()]).toEqual([
    id,
    1,
  ]);
  await visitCanvas(page, stack, id, '/conversations');
  await page.getByText('Typed on the keys').waitFor();
  expect(recipients()).toEqual([id]);
});

test('by mouse it takes two clicks, and a double click sends once', async () => {
  stack.world.conversations.length = 0;
  const kith = await openAsTeacher();
  const next = kith.locator('.entry:not(.done)').first();
  const id = await idOf(next);
  await next.getByRole('link', { name: /^Message/ }).click();
  await kith.getByRole('button', { name: 'Send' }).dblclick();
  await kith.getByText('Message sent to').waitFor();
  expect(recipients()).toEqual([id]);
});

test('dismissing with a note, searching, selecting many and choosing a dot', async () => {
  const kith = await openAsTeacher();
  await kith
    .getByRole('button', { name: /^Mark…/ })
    .first()
    .click();
  await page.keyboard.type('Auditing');
  await kith.getByRole('button', { name: 'Dismiss as wrong' }).click();
  await kith.locator('.follow-up', { hasText: 'Auditing' }).waitFor();

  await kith.getByRole('link', { name: 'Everyone', exact: true }).click();
  await kith.getByLabel('Showing').selectOption({ index: 3 });
  await kith.getByText(/^\d students$/).waitFor();
  await kith.getByLabel('Select everyone on this page').check();
  await kith.getByRole('button', { name: 'Message selected' }).click();
  await kith.getByRole('button', { name: /Send \d private messages/ }).waitFor();
  await kith.getByRole('link', { name: 'Cancel' }).click();
  await kith.getByLabel('Showing').selectOption('');
  await kith.getByText(/^\d\d students$/).waitFor();
  await kith.getByRole('searchbox').fill('hyperlink');
  await kith.getByText('1 student', { exact: true }).waitFor();

  await kith.getByRole('link', { name: 'Class map' }).click();
  const map = kith.locator('svg.map');
  const [x, y, id] = (await map.getAttribute('data-index')).split('\t');
  const scale = await map.evaluate((svg) => svg.getScreenCTM().a);
  await map.click({ position: { x: x * scale, y: y * scale } });
  await kith.getByRole('link', { name: 'Preview their page' }).waitFor();
  expect(await kith.locator('h1').textContent()).toBe(stack.world.users.get(id).name);
});

/** Shows a launch outside Canvas's frame, where it can be as narrow as a phone. */
async function showAlone({ landing: { html: body, headers } }) {
  const url = `${stack.config.url}/landing`;
  await page.route(url, (route) => route.fulfill({ body, headers: Object.fromEntries(headers) }));
  await page.goto(url);
  await page.unroute(url);
}

async function faultsOf(path) {
  await page.evaluate(async (to) => {
    await window.htmx.ajax('GET', to, 'body');
    for (const details of document.querySelectorAll('details')) details.open = true;
  }, path);
  const faults = await violationsIn(page);
  for (const width of [360, 1280]) {
    await page.setViewportSize({ width, height: 900 });
    const excess = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    if (excess > 0) faults.push(`${excess} px too wide at ${width} px`);
  }
  return faults.map((fault) => `${path}: ${fault.slice(0, 500)}`);
}

test.each(['staff', 'student', 'editor', 'admin'])(
  'every %s page, full of hostile text, passes axe and fits a phone',
  async (audience) => {
    const tab = await tabFor(stack, audience);
    const routes = ROUTES.filter((route) => route.audience === audience);
    const faults = [];
    await showAlone(tab);
    for (const { path } of await visitablePaths(stack, routes, hostileIds.at(-1))) {
      // Sorting and searching only choose the rows of the same table.
      if (path.startsWith('/everyone?')) continue;
      const { status, headers, document } = await tab.get(path);
      expect([path, status]).toEqual([path, 200]);
      if (headers.has('Content-Disposition') || !document.querySelector('main')) continue;
      faults.push(...(await faultsOf(path)));
    }
    expect([...faults, ...complaints.splice(0)]).toEqual([]);
  },
  300_000,
);

test('Canvas’s high-contrast setting darkens the page', async () => {
  stack.world.users.get(stack.cast.teacher).highContrast = true;
  const heading = (await openAsTeacher()).locator('h1');
  expect(await heading.evaluate((h1) => getComputedStyle(h1).color)).toBe('rgb(0, 0, 0)');
  expect(await violationsIn(page)).toEqual([]);
});
