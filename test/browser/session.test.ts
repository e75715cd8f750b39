import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import type { BrowserContext, Page } from 'playwright-core';
import { addSampleCourse } from '../../server/demo/sample/generate.ts';
import { enrol } from '../../server/demo/world/roster.ts';
import {
  openChromium,
  openKith,
  toolFrame,
  violationsIn,
  visitCanvas,
} from '../support/browser.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import { signInPath } from '../../server/demo/simulator/shell/sign-in.ts';

const sample = { students: 30, weeks: 3, coursework: false };

let stack: Stack;
let browser: BrowserContext;
const complaints: string[] = [];

beforeAll(async () => {
  stack = await startStack({ sample });
  browser = await openChromium();
  await stack.connect();
  browser.setDefaultTimeout(20_000);
  browser.on('weberror', (error) => complaints.push(error.error().message));
  browser.on(
    'console',
    (line) => /Content Security/.test(line.text()) && complaints.push(line.text()),
  );
});
afterAll(async () => {
  await browser.close();
  await stack.stop();
});

const heading = (place, name) => place.getByRole('heading', { level: 1, name });
const link = (place, name) => place.getByRole('link', { name, exact: true }).first();
const frameOf = (page: Page) => page.frame({ name: 'tool_content' })!;

async function teacherTab() {
  const page = await browser.newPage();
  return { page, kith: await openKith(page, stack, stack.cast.teacher) };
}

describe('inside the frame', () => {
  test('a link moves focus and title, the frame follows the height, and Back works', async () => {
    const { page, kith } = await teacherTab();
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
    await page.close();
  });

  test('a file downloads, a link opens in a new tab, and a bare address says what to do', async () => {
    const { page, kith } = await teacherTab();
    await link(kith, 'Everyone').click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      link(kith, 'Download CSV').click(),
    ]);
    expect(download.suggestedFilename()).toMatch(/\.csv$/);

    const opening = link(kith, 'Settings').click({ modifiers: ['ControlOrMeta'] });
    const [tab] = await Promise.all([browser.waitForEvent('page'), opening]);
    await heading(tab, 'Settings').waitFor();
    await page.close();
    await tab.reload();
    await heading(tab, 'Open Kith from Canvas').waitFor();
    expect(await violationsIn(tab)).toEqual([]);
    await tab.close();
  });

  test('a lost network or session is explained, and the form keeps what was typed', async () => {
    const { page, kith } = await teacherTab();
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
    await page.close();
  });

  test('a click that comes before the scripts have loaded does not lose the session', async () => {
    const page = await browser.newPage();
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
    await page.close();
  });

  test('two courses in two tabs stay apart', async () => {
    const { course } = addSampleCourse(stack.world, { students: 5, weeks: 2, seed: 2 });
    enrol(course, stack.cast.teacher, 'teacher');
    const first = await teacherTab();
    const second = await browser.newPage();
    await heading(
      await openKith(second, { ...stack, course }, stack.cast.teacher),
      'Connect Canvas',
    ).waitFor();

    await link(first.kith, 'Everyone').click();
    await first.kith.locator(`a[href="/students/${stack.ordinaryIds[0]}"]`).waitFor();
    await Promise.all([first.page.close(), second.close()]);
  });
});

test("a phone app, with no frame and no platform storage, gets the student's page", async () => {
  const page = await browser.newPage();
  const next = `/courses/${stack.course.id}/phone_app`;
  await page.goto(stack.sim.url + signInPath(stack.ordinaryIds[0]!, { next }), {
    waitUntil: 'commit',
  });
  await page.waitForURL(`${stack.config.url}/student`);
  expect(await page.locator('h1').innerText()).not.toBe('');
  await page.close();
});

test('no page has broken a script or the content security policy', () => {
  expect(complaints).toEqual([]);
});

test('with no cookies at all, platform storage carries the launch', async () => {
  const strict = await openChromium({ blockAllCookies: true });
  try {
    const page = await strict.newPage();
    const launches: (string | null)[] = [];
    page.on('request', (request) => {
      if (request.url().endsWith('/lti/launch'))
        launches.push(new URLSearchParams(request.postData()!).get('proof'));
    });
    await openKith(page, stack, stack.cast.teacher);
    await link(toolFrame(page), 'Everyone').click();
    await heading(toolFrame(page), 'Everyone').waitFor();
    expect(launches).toEqual([null, expect.stringMatching(/.{43}/)]);
    expect(await strict.cookies()).toEqual([]);
  } finally {
    await strict.close();
  }
});
