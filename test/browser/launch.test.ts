// The ways into Kith and back. `npm run test:firefox` runs them in Firefox.
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import type { BrowserContext, Page } from 'playwright-core';
import { signInPath } from '../../server/demo/simulator/shell/sign-in.ts';
import { addPage } from '../../server/demo/world/coursework.ts';
import { userOf } from '../../server/demo/world/world.ts';
import { markConnectionDead } from '../../server/store/courses.ts';
import { openChromium, openKith, toolFrame, visitCanvas } from '../support/browser.ts';
import { openFirefox } from '../support/firefox.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';

const openBrowser = process.env.TEST_BROWSER === 'firefox' ? openFirefox : openChromium;

let stack: Stack;
let browser: BrowserContext;
let page: Page;
let coursePath: string;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 12, weeks: 3, coursework: false } });
  coursePath = `/courses/${stack.course.id}`;
  await stack.connect();
});
afterEach(() => void Object.assign(stack.sim.behaviour, { storageDelayMs: 0, launchesAtOnce: false }));
afterAll(() => stack.stop());

function useBrowser(options) {
  beforeAll(async () => {
    browser = await openBrowser(options);
    page = await browser.newPage();
  });
  afterAll(() => browser.close());
}

const shows = (place, name) => place.getByRole('heading', { level: 1, name }).waitFor();
const follow = (place, name) => place.getByRole('link', { name, exact: true }).first().click();
const press = (place, name) => place.getByRole('button', { name, exact: true }).click();
const storage = () =>
  page.evaluate(() =>
    [...window.platformStorage.values()].map(({ values, ...rest }) => ({ keys: values.size, ...rest })),
  );

function pageWithEmbeds(count: number) {
  const embed = { title: 'Kith', url: `${stack.config.url}/lti/launch`, custom: {}, height: 400 };
  return addPage(stack.course, 'Join in', { embeds: Array(count).fill(embed) });
}

describe("with the browser's usual cookies", () => {
  useBrowser({});

  test('Back works within Kith, and after leaving it', async () => {
    const kith = await openKith(page, stack, stack.cast.teacher);
    expect(await storage()).toEqual([]);
    await follow(kith, 'Everyone');
    await shows(kith, 'Everyone');
    await page.evaluate(() => history.back());
    await shows(kith, 'This week');

    await follow(kith, 'Everyone');
    await shows(kith, 'Everyone');
    await follow(page, 'People');
    await shows(page, 'People');
    await page.evaluate(() => history.back());
    await shows(kith, /This week|Everyone/);
    await follow(kith, 'Settings');
    await shows(kith, 'Settings');

    await page.reload();
    await shows(kith, 'This week');
  });

  test("if Back makes the browser drop Canvas's launch, one click brings Kith back", async () => {
    const kith = await openKith(page, stack, stack.cast.teacher);
    await follow(page, 'People');
    await shows(page, 'People');
    stack.sim.behaviour.launchesAtOnce = true;
    await page.evaluate(() => history.back());
    await shows(kith, /This week|Open Kith from Canvas/);
    // Firefox lets the launch through.
    if (await kith.locator('#no-session').count()) await press(kith, 'Open Kith again');
    await shows(kith, 'This week');
  });

  test('a TA authorizes Kith inside the frame', async () => {
    await markConnectionDead(await stack.stored());
    const kith = await openKith(page, stack, stack.cast.ta);
    await follow(kith, 'Reconnect');
    await press(kith, 'Reconnect');
    await press(kith, 'Authorize');
    await shows(kith, 'This week');
    expect((await stack.settled()).connection!.userId).toBe(stack.cast.ta);
  });

  test("a phone app, with no frame and no platform storage, gets the student's page", async () => {
    const next = `${coursePath}/phone_app`;
    await page.goto(stack.sim.url + signInPath(stack.ordinaryIds[0]!, { next }), { waitUntil: 'commit' });
    await page.getByRole('heading', { name: 'Your privacy' }).waitFor();
    expect(await page.evaluate(() => location.href)).toBe(`${stack.config.url}/student`);
  });
});

describe('with no cookies at all', () => {
  useBrowser({ blockAllCookies: true });

  test('a storage frame that is 4 s late carries the launch, with one write that is deleted', async () => {
    stack.sim.behaviour.storageDelayMs = 4000;
    const kith = await openKith(page, stack, stack.cast.teacher);
    await follow(kith, 'Everyone');
    await shows(kith, 'Everyone');
    expect(await storage()).toEqual([{ keys: 0, used: 0, writes: 1 }]);
  });

  test('launches on one page keep out of each other’s way', async () => {
    const { id } = pageWithEmbeds(3);
    await visitCanvas(page, stack, stack.ordinaryIds[0]!, `${coursePath}/pages/${id}`);
    for (const frame of await page.locator('iframe.tool').all())
      await frame.contentFrame().getByRole('heading', { name: 'Your privacy' }).waitFor();
    expect(await storage()).toEqual([{ keys: 0, used: 0, writes: 3 }]);
  });

  /** Other tools have used the page's allowance up, until the button is pressed. */
  async function inOwnWindow(userId: string, path: string) {
    const setUsed = (used) =>
      window.platformStorage.set(location.origin, { values: new Map(), used, writes: 0 });
    stack.sim.behaviour.storageDelayMs = 1000;
    await page.goto(stack.sim.url + signInPath(userId, { next: path }), { waitUntil: 'domcontentloaded' });
    await page.evaluate(setUsed, 4096);
    await shows(toolFrame(page), 'Kith could not open');
    await page.evaluate(setUsed, 0);
    const opened = browser.waitForEvent('page');
    await press(toolFrame(page), 'Open in a new window');
    return opened;
  }

  test('"Open in a new window" opens what was asked for', async () => {
    const { cast, world, ordinaryIds } = stack;
    const [studentId] = ordinaryIds;
    const blank = pageWithEmbeds(0);
    for (const [userId, path, title] of [
      [cast.admin, '/accounts/1/external_tools/1', 'Courses'],
      [cast.teacher, `${coursePath}/users/${studentId}/tool`, userOf(world, studentId!).name],
      [cast.teacher, `${coursePath}/pages/${blank.id}/edit?tool=1`, 'Add Class Connections here'],
    ]) {
      const own = await inOwnWindow(userId!, path!);
      await shows(own, title);
      if (path!.includes('edit')) {
        await press(own, 'Embed');
        await shows(own, blank.title);
      }
      await own.close();
    }
    expect(blank.embeds).toHaveLength(1);
  });
});
