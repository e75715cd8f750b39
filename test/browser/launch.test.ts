// The ways into Kith and back. `npm run test:firefox` runs them in Firefox.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { Browser, Page } from 'puppeteer-core';
import { signInPath } from '../../server/demo/simulator/shell/sign-in.ts';
import { addPage } from '../../server/demo/world/coursework.ts';
import { userOf } from '../../server/demo/world/world.ts';
import { markConnectionDead } from '../../server/store/courses.ts';
import { click, find, openBrowser } from '../support/any-browser.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';

let stack: Stack;
let browser: Browser;
let page: Page;
let coursePath: string;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 12, weeks: 3, coursework: false } });
  coursePath = `/courses/${stack.course.id}`;
  await stack.connect();
});

afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

function useBrowser(options) {
  beforeAll(async () => {
    browser = await openBrowser(options);
    expect(await browser.version()).toMatch(new RegExp(process.env.TEST_BROWSER ?? 'chrom', 'i'));
    page = await browser.newPage();
  });
  afterAll(() => browser.close());
}

const visit = (userId, next = `${coursePath}/external_tools/1`) =>
  page.goto(stack.sim.url + signInPath(userId, { next }), { waitUntil: 'domcontentloaded' });
const shows = (title, place = page) => find(place, 'h1', title);
const back = () => page.evaluate(() => void setTimeout(() => history.back()));
const storage = () =>
  page.evaluate(() =>
    [...window.platformStorage.values()].map(({ values, ...rest }) => ({
      keys: values.size,
      ...rest,
    })),
  );

async function goTo(name) {
  await click(page, name);
  await shows(name);
}

function pageWithEmbeds(count: number) {
  const embed = { title: 'Kith', url: `${stack.config.url}/lti/launch`, custom: {}, height: 400 };
  return addPage(stack.course, 'Join in', { embeds: Array(count).fill(embed) });
}

describe("with the browser's usual cookies", () => {
  useBrowser({});

  test('Back works within Kith, and after leaving it', async () => {
    await visit(stack.cast.teacher);
    await goTo('Everyone');
    expect(await storage()).toEqual([]);
    await back();
    await shows('This week');

    await goTo('Everyone');
    await goTo('People');
    await back();
    await shows('This week');
    await goTo('Settings');
    await page.reload();
    await shows('This week');
  });

  test("if Back makes the browser drop Canvas's launch, one click brings Kith back", async () => {
    await visit(stack.cast.teacher);
    await goTo('Everyone');
    await goTo('People');
    stack.sim.behaviour.launchesAtOnce = true;
    await back();
    const first = await find(page, 'h1, #relaunch', 'This week|Open Kith again');
    await first.click();
    await shows('This week');
    await goTo('Everyone');
  });

  test('a TA authorizes Kith inside the frame', async () => {
    await markConnectionDead(await stack.stored());
    await visit(stack.cast.ta);
    await click(page, 'Reconnect');
    await shows('Reconnect Canvas');
    await click(page, 'Reconnect');
    await click(page, 'Authorize');
    await shows('This week');
    expect((await stack.settled()).connection!.userId).toBe(stack.cast.ta);
  });

  test("a phone app, with no frame and no platform storage, gets the student's page", async () => {
    await visit(stack.ordinaryIds[0], `${coursePath}/phone_app`);
    await find(page, 'h2', 'Your privacy');
    expect(await page.evaluate(() => location.href)).toBe(`${stack.config.url}/student`);
  });
});

describe('with no cookies at all', () => {
  useBrowser({ blockAllCookies: true });

  test('a storage frame that is 4 s late carries the launch, with one write that is deleted', async () => {
    stack.sim.behaviour.storageDelayMs = 4000;
    await visit(stack.cast.teacher);
    await goTo('Everyone');
    expect(await storage()).toEqual([{ keys: 0, used: 0, writes: 1 }]);
  });

  test('three launches on one page all arrive, and leave nothing behind', async () => {
    await visit(stack.ordinaryIds[0], `${coursePath}/pages/${pageWithEmbeds(3).id}`);
    await find(page, 'h2', 'Your privacy', 3);
    expect(await storage()).toEqual([{ keys: 0, used: 0, writes: 3 }]);
  });

  /** Other tools have used up the page's allowance, until the button is pressed. */
  async function inOwnWindow(userId: string, path: string) {
    const setUsed = (used) =>
      void window.platformStorage.set(location.origin, { values: new Map(), used, writes: 0 });
    stack.sim.behaviour.storageDelayMs = 1500;
    await visit(userId, path);
    await page.evaluate(setUsed, 4096);
    await shows('Kith could not open');
    await page.evaluate(setUsed, 0);
    const opened = new Promise<Page>((resolve) => page.once('popup', resolve));
    await click(page, 'Open in a new window');
    return opened;
  }

  test('"Open in a new window" opens the admin page', async () => {
    const own = await inOwnWindow(stack.cast.admin, '/accounts/1/external_tools/1');
    await shows('Courses', own);
    await own.close();
  });

  test('"Open in a new window" opens the student of a context card', async () => {
    const { id, name } = userOf(stack.world, stack.ordinaryIds[0]!);
    const own = await inOwnWindow(stack.cast.teacher, `${coursePath}/users/${id}/tool`);
    await shows(name, own);
    await own.close();
  });

  test('"Open in a new window" embeds from the editor', async () => {
    const { id, title, embeds } = pageWithEmbeds(0);
    const own = await inOwnWindow(stack.cast.teacher, `${coursePath}/pages/${id}/edit?tool=1`);
    await click(own, 'Embed');
    await shows(title, own);
    expect(embeds).toHaveLength(1);
    await own.close();
  });
});
