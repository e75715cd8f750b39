import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import type { BrowserContext, Page } from 'playwright-core';
import { post } from '../../server/demo/world/discussions.ts';
import { Courses } from '../../server/store/courses.ts';
import { fingerprint } from '../../server/store/secrets.ts';
import { openChromium, openKith, violationsIn } from '../support/browser.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';

let stack: Stack;
let browser: BrowserContext;
let page: Page;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 20, weeks: 3, coursework: false, groupSize: 0 } });
  await stack.connect();
  browser = await openChromium();
  browser.setDefaultTimeout(30_000);
});
afterAll(async () => {
  await browser.close();
  await stack.stop();
});
restoreBeforeEach(() => stack);
beforeEach(async () => void (page = await browser.newPage()));
afterEach(() => page.close());

/** Someone posts in Canvas, and the next launch is free to look. */
async function postInCanvas(text: string) {
  const { key } = await stack.settled();
  const prompts = [...stack.course.topics.values()];
  const topic = prompts.findLast(({ title, entries }) => /^Week/.test(title) && entries.size > 0)!;
  post(topic, { authorId: stack.ordinaryIds[1], text, at: Date.now() });
  await Courses.updateOne({ key }, { 'work.restedAt': 0, 'work.wanted': 0, 'work.dueAt': null });
}

const placeOf = (field) =>
  field.evaluate((element) => [
    element.getBoundingClientRect().top,
    element === document.activeElement,
    element.value,
  ]);

test("a launch offers what its own refresh found, and moves nobody's typing", async () => {
  await postInCanvas('Zebras came up in my reading.');
  const kith = await openKith(page, stack, stack.cast.teacher);
  await kith.locator('button[aria-controls][aria-expanded]').first().click();
  const note = kith.locator('textarea:visible').first();
  await note.fill('Spoke after class');
  const before = await placeOf(note);
  const waiting = async () =>
    Number(/All (\d+) of the waiting posts/.exec(await kith.locator('main').textContent())![1]);
  const waitingBefore = await waiting();
  const refresh = kith.getByRole('button', { name: 'Refresh' });
  await refresh.waitFor();
  expect(await kith.locator('#updates [role=status]').textContent()).toBe('There is an update.');
  expect(await placeOf(note)).toEqual(before);
  expect(await violationsIn(page)).toEqual([]);

  await refresh.click();
  await refresh.waitFor({ state: 'hidden' });
  await kith.locator('h1:focus').waitFor();
  expect(await waiting()).toBe(waitingBefore + 1);
  expect(await note.inputValue()).toBe('Spoke after class');
  const { changedAt } = (await stack.stored()).generation!;
  expect(await kith.locator('#updates').getAttribute('data-url')).toContain(`=${changedAt}&`);
});

test("on a phone, a student's cards wait to be refreshed, which keeps their note", async () => {
  await postInCanvas('Yaks came up in mine.');
  await page.setViewportSize({ width: 360, height: 740 });
  const kith = await openKith(page, stack, stack.ordinaryIds[0]);
  await kith.locator('.suggestion').first().waitFor();
  const note = kith.locator('#new-note');
  await note.fill('I would like to');
  const before = await placeOf(note);
  const refresh = kith.getByRole('button', { name: 'Refresh' });
  await refresh.waitFor();
  expect(await placeOf(note)).toEqual(before);
  expect(await kith.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth)).toBe(
    0,
  );
  await refresh.click();
  await kith.locator('#live h2:focus').waitFor({ state: 'attached' });
  expect(await refresh.isVisible()).toBe(false);
  expect(await kith.locator('#cards').count()).toBe(1);
  expect(await note.inputValue()).toBe('I would like to');
});

test('"Sync now" ends in a failure or in a time, and leaves unsaved settings alone', async () => {
  const kith = await openKith(page, stack, stack.cast.teacher);
  await kith.getByRole('link', { name: 'Settings' }).click();
  await kith.locator('#listLength').fill('7');
  const syncNow = kith.getByRole('button', { name: 'Sync now' });
  const says = (text) => kith.locator('#sync', { hasText: text }).waitFor();

  const courses = stack.world.courses.splice(0);
  await syncNow.click();
  await says('The last sync failed.');
  expect(await kith.locator('#sync').textContent()).toContain((await stack.stored()).sync.error);
  expect(await kith.locator('#updates').textContent()).toContain('Could not check Canvas.');

  stack.world.courses.push(...courses);
  const askedAt = Date.now();
  await syncNow.click();
  await says('Kith last read the whole course');
  expect((await stack.stored()).generation!.fullAt).toBeGreaterThan(askedAt);
  expect(await kith.locator('#listLength').inputValue()).toBe('7');
  expect(await kith.locator('button:focus').textContent()).toBe('Sync now');
});

test('asking for news keeps no session alive', async () => {
  const sessions = mongoose.connection.collection('sessions');
  for (const userId of [stack.cast.teacher, stack.ordinaryIds[2]]) {
    const tab = await stack.launch(userId);
    const url = tab.landing.document.querySelector('#updates').getAttribute('data-url');
    const own = { _id: fingerprint(tab.token!) } as never;
    const expiresAt = new Date(Date.now() + 60_000);
    await sessions.updateOne(own, { $set: { expiresAt } });
    expect((await tab.get(url)).status).toBe(200);
    expect((await sessions.findOne(own))!.expiresAt).toEqual(expiresAt);
    await tab.get(userId === stack.cast.teacher ? '/this-week' : '/student');
    expect((await sessions.findOne(own))!.expiresAt.getTime()).toBeGreaterThan(expiresAt.getTime());
  }
});
