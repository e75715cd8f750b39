import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { addSampleCourse, generateWorld } from '../../server/demo/sample/generate.ts';
import { enrol } from '../../server/demo/world/roster.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { ROUTES } from '../support/routes.ts';
import {
  openChromium,
  openKith,
  toolFrame,
  violationsIn,
  visitCanvas,
} from '../support/browser.ts';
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
  context.on('weberror', (error) => complaints.push(error.error().message));
  context.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) complaints.push(message.text());
  });
});

afterAll(async () => {
  await context?.close();
  await stack?.stop();
});
restoreBeforeEach(() => stack);
beforeEach(async () => void (page = await context.newPage()));
afterEach(async () => {
  await page.close();
  expect(complaints.splice(0)).toEqual([]);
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
  expect(await violationsIn(page)).toEqual([]);
  await kith.getByRole('button', { name: 'Dismiss as wrong' }).click();
  await kith.locator('.follow-up', { hasText: 'Auditing' }).waitFor();

  await kith.getByRole('link', { name: 'Everyone', exact: true }).click();
  await kith.getByRole('heading', { level: 1, name: 'Everyone' }).waitFor();
  await kith.getByLabel('Showing').selectOption({ index: 3 });
  await kith.getByText(/^\d students$/).waitFor();
  await kith.getByLabel('Select everyone on this page').check();
  await kith.getByRole('button', { name: 'Message selected' }).click();
  await kith.getByRole('button', { name: /Send \d private messages/ }).waitFor();
  await kith.getByRole('link', { name: 'Close' }).click();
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

const heading = (place, name) => place.getByRole('heading', { level: 1, name });
const link = (place, name) => place.getByRole('link', { name, exact: true }).first();
const frameOf = (page) => page.frame({ name: 'tool_content' })!;

describe('inside the frame', () => {
  test('a link moves focus and title, the frame follows the height, and Back works', async () => {
    const kith = await openAsTeacher();
    const fitsFrame = () =>
      frameOf(page).waitForFunction(
        () => Math.abs(innerHeight - document.documentElement.offsetHeight) <= 2,
      );
    await link(kith, 'Everyone').click();
    await kith.locator('h1:focus', { hasText: 'Everyone' }).waitFor();
    await fitsFrame();
    expect(await frameOf(page).title()).toMatch(/^Everyone/);
    const tall = (await page.locator('#tool_content').boundingBox())!.height;

    await link(kith, 'Class map').click();
    await heading(kith, 'Class map').waitFor();
    await fitsFrame();
    expect((await page.locator('#tool_content').boundingBox())!.height).toBeLessThan(tall);

    for (const title of ['Everyone', 'This week']) {
      await page.evaluate(() => history.back());
      await heading(kith, title).waitFor();
    }
  });

  test('a file downloads, a link opens in a new tab, and a bare address says what to do', async () => {
    const kith = await openAsTeacher();
    await link(kith, 'Everyone').click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      link(kith, 'Download CSV').click(),
    ]);
    expect(download.suggestedFilename()).toMatch(/\.csv$/);

    const opening = link(kith, 'Settings').click({ modifiers: ['ControlOrMeta'] });
    const [tab] = await Promise.all([context.waitForEvent('page'), opening]);
    await heading(tab, 'Settings').waitFor();
    await page.close();
    await tab.reload();
    await heading(tab, 'Open Kith from Canvas').waitFor();
    expect(await violationsIn(tab)).toEqual([]);
    await tab.close();
  });

  test('a lost network or session is explained, and the form keeps what was typed', async () => {
    const kith = await openAsTeacher();
    await link(kith, 'Settings').click();
    await kith.locator('#listLength').fill('7');
    const save = () => kith.getByRole('button', { name: 'Save settings' }).click();

    await page.route('**/settings', (route) => route.abort(), { times: 1 });
    await save();
    await kith.getByRole('alert').getByText('could not be reached').waitFor();

    await mongoose.connection
      .collection('sessions')
      .updateMany({}, { $set: { expiresAt: new Date(Date.now() - 1000) } });
    await save();
    await kith.getByRole('alert').getByText('session has ended').waitFor();
    expect(await kith.locator('#listLength').inputValue()).toBe('7');

    await page.reload();
    await heading(kith, 'This week').waitFor();
  });

  test('ticks outlast a search, and Back returns to that search or to the map', async () => {
    const kith = await openAsTeacher();
    const [first, second] = stack.ordinaryIds.slice(-2).map((id) => stack.world.users.get(id).name);
    await link(kith, 'Everyone').click();
    await kith.getByLabel(`Select ${first}`, { exact: true }).check();
    await kith.getByRole('searchbox').fill(second);
    await kith.getByText('1 selected, 1 not shown here').waitFor();
    await kith.getByLabel(`Select ${second}`, { exact: true }).check();
    for (const goBack of [
      () => page.evaluate(() => history.back()),
      () => kith.locator('[data-returns]').click(),
    ]) {
      await link(kith, second).click();
      await heading(kith, second).waitFor();
      await goBack();
      await kith.getByText('2 selected, 1 not shown here').waitFor();
      expect(await kith.getByRole('searchbox').inputValue()).toBe(second);
    }
    await kith.getByRole('button', { name: 'Message selected' }).click();
    await kith.getByLabel('As sent to').selectOption({ label: second });
    await kith.locator('#letter', { hasText: `Hi ${second.split(' ')[0]},` }).waitFor();
    for (const body of await kith.locator('textarea').all()) await body.fill('Dear {frist name}');
    await kith.locator('#letter', { hasText: 'does not know the placeholder' }).waitFor();
    await kith.getByRole('button', { name: 'Discard' }).click();
    await heading(kith, 'Everyone').waitFor();

    await link(kith, 'Class map').click();
    await kith.locator('svg.map').press('ArrowRight');
    await page.keyboard.press('ArrowDown');
    const name = await kith.locator('#map-said').textContent();
    await page.keyboard.press('Enter');
    await heading(kith, name.replace('…', '')).waitFor();
    await page.evaluate(() => history.back());
    await heading(kith, 'Class map').waitFor();
  });

  test('a typed message outlasts a link, Back and a reload, until it is discarded', async () => {
    const kith = await openAsTeacher();
    const body = kith.getByRole('textbox', { name: 'Message' });
    await link(kith, 'Everyone').click();
    await kith.locator(`a[href="/students/${stack.ordinaryIds[3]}"]`).click();
    await link(kith, 'Message').click();
    await body.fill('Typed with care');
    await link(kith, 'Settings').click();
    await heading(kith, 'Settings').waitFor();
    await page.evaluate(() => history.back());
    expect(await body.inputValue()).toBe('Typed with care');

    await body.fill('Typed at the last moment');
    await page.reload();
    await kith.getByRole('link', { name: /^Open the draft/ }).click();
    expect(await body.inputValue()).toBe('Typed at the last moment');
    await kith.getByRole('button', { name: 'Discard' }).click();
    await link(kith, 'Preview their page').waitFor();
    expect(
      await mongoose.connection.collection('messageDrafts').findOne({ form: /moment/ }),
    ).toBeNull();
  });

  test('a click that comes before the scripts have loaded does not lose the session', async () => {
    await page.route('**/assets/session.js*', (route) => setTimeout(() => route.continue(), 1500));
    await visitCanvas(
      page,
      stack,
      stack.cast.teacher,
      `/courses/${stack.course.id}/external_tools/1`,
    );
    const kith = toolFrame(page);
    await link(kith, 'Everyone').click();
    await heading(kith, 'Everyone').waitFor();
  });

  test('two courses in two tabs stay apart', async () => {
    const { course } = addSampleCourse(stack.world, { students: 5, weeks: 2, seed: 2 });
    enrol(course, stack.cast.teacher, 'teacher');
    const first = await openAsTeacher();
    const second = await context.newPage();
    await heading(
      await openKith(second, { ...stack, course }, stack.cast.teacher),
      'Connect Canvas',
    ).waitFor();

    await link(first, 'Everyone').click();
    await first.locator(`a[href="/students/${stack.ordinaryIds[0]}"]`).waitFor();
    await second.close();
  });
});

/** Shows a launch outside Canvas's frame, where it can be as narrow as a phone. */
async function showAlone({ landing: { html: body, headers } }) {
  const url = `${stack.config.url}/landing`;
  await page.route(url, (route) => route.fulfill({ body, headers: Object.fromEntries(headers) }));
  await page.goto(url);
  await page.unroute(url);
}

/** What a reader may set, by WCAG 1.4.12. */
const WIDE_SPACING = '* { letter-spacing: 0.12em !important; word-spacing: 0.16em !important }';

async function faultsOf(path) {
  await page.evaluate(async (to) => {
    await window.htmx.ajax('GET', to, 'body');
    for (const details of document.querySelectorAll('details')) details.open = true;
  }, path);
  const faults = await violationsIn(page);
  for (const width of [320, 1280]) {
    await page.setViewportSize({ width, height: 900 });
    const excess = await page.evaluate((spacing) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(spacing);
      document.adoptedStyleSheets = [sheet];
      const { scrollWidth } = document.documentElement;
      document.adoptedStyleSheets = [];
      return scrollWidth - innerWidth;
    }, WIDE_SPACING);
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
    expect(faults).toEqual([]);
  },
  300_000,
);

test('Canvas’s high-contrast setting darkens the page', async () => {
  stack.world.users.get(stack.cast.teacher).highContrast = true;
  const title = (await openAsTeacher()).locator('h1');
  expect(await title.evaluate((h1) => getComputedStyle(h1).color)).toBe('rgb(0, 0, 0)');
  expect(await violationsIn(page)).toEqual([]);
});
