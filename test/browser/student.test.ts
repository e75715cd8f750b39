import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import type { BrowserContext, Page } from 'playwright-core';
import { addTopic, deleteTopic, post } from '../../server/demo/world/discussions.ts';
import { saveSettings } from '../../server/store/courses.ts';
import { listCardViews } from '../../server/store/observed/card-views.ts';
import {
  openChromium,
  openKith,
  toolFrame,
  violationsIn,
  visitCanvas,
} from '../support/browser.ts';
import { addWeek, requireReplies } from '../student/week.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';

let stack: Stack;
let browser: BrowserContext;
let page: Page;
let week;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 20, weeks: 3, coursework: false, groupSize: 0 } });
  ({ topic: week } = addWeek(stack));
  await stack.connect();
  await requireReplies(stack, week);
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

const button = (name) => toolFrame(page).getByRole('button', { name }).first();

test('on a phone, a student hides a card without losing their typing, and follows another', async () => {
  const studentId = stack.ordinaryIds[0];
  await page.setViewportSize({ width: 360, height: 740 });
  const kith = await openKith(page, stack, studentId);
  await kith.locator('#new-note').fill('I would like to');
  await button('Not interested').click();
  await kith.locator('button:focus', { hasText: 'Undo' }).waitFor();
  expect(await kith.locator('.suggestion').count()).toBe(5);
  expect(await kith.locator('#new-note').inputValue()).toBe('I would like to');
  expect(await kith.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth)).toBe(
    0,
  );
  expect(await violationsIn(page)).toEqual([]);

  const link = kith.locator('a[data-card][href*=entry_id]').first();
  const cardId = await link.getAttribute('data-card');
  const [canvas] = await Promise.all([
    browser.waitForEvent('page'),
    page.waitForResponse('**/student/opened'),
    link.click(),
  ]);
  await canvas.waitForURL(new RegExp(`entry_id=${cardId}`));
  await canvas.close();
  expect(await kith.locator('#new-note').inputValue()).toBe('I would like to');
  const views = await listCardViews((await stack.stored()).key, [studentId]);
  expect(views.filter(({ openedAt }) => openedAt).map((view) => view.cardId)).toEqual([cardId]);
});

test('on a phone, opting back in leaves the student beside the button, below the cards that return', async () => {
  await page.setViewportSize({ width: 375, height: 667 });
  const kith = await openKith(page, stack, stack.ordinaryIds[0]);
  const fitsFrame = () => kith.locator('html').evaluate((root) => root.scrollHeight <= innerHeight);
  await button('Opt out').click();
  await button('Opt back in').click();
  await kith.locator('.suggestion').first().waitFor();
  const isInView = async () => {
    const { y } = (await button('Opt out').boundingBox())!;
    return (await fitsFrame()) && y >= 0 && y < 667;
  };
  for (let tries = 0; tries < 50 && !(await isInView()); tries++) await page.waitForTimeout(100);
  expect(await isInView()).toBe(true);
});

test('a note typed after the session has ended is there after the relaunch, and can be edited and deleted', async () => {
  const kith = await openKith(page, stack, stack.ordinaryIds[1]);
  await mongoose.connection
    .collection('sessions')
    .updateMany({}, { $set: { expiresAt: new Date(Date.now() - 1000) } });
  const kept = page.waitForResponse('**/student/draft');
  await kith.locator('#new-note').fill('My goal is to plan a cooler street');
  await button('Save note').click();
  await kith.getByRole('alert').getByText('session has ended').waitFor();
  await kept;
  expect(await kith.locator('#new-note').isEditable()).toBe(true);

  await page.reload();
  await kith.getByText('You had started this').waitFor();
  // However slow the save, nothing can be typed that its answer would wipe.
  let editableMeanwhile;
  await page.route(
    '**/student/notes',
    async (route) => {
      editableMeanwhile = await kith.locator('#new-note').isEditable();
      await route.continue();
    },
    { times: 1 },
  );
  await button('Save note').click();
  await kith.locator('li p', { hasText: 'My goal is to plan a cooler street' }).waitFor();
  expect(await kith.locator('#new-note').inputValue()).toBe('');
  expect(editableMeanwhile).toBe(false);

  await kith.getByText('Edit or delete').click();
  await kith.locator('#note-0').fill('My goal is to plan two');
  await kith.locator('li').getByRole('button', { name: 'Save note' }).click();
  await kith.locator('li p', { hasText: 'plan two' }).waitFor();
  await kith.getByText('Edit or delete').click();
  await button('Delete').click();
  await kith.getByText('Your note is deleted').waitFor();
  expect(await kith.locator('#goal-notes li').count()).toBe(0);
  await button('Undo').click();
  await kith.locator('li p', { hasText: 'plan two' }).waitFor();
});

test('a teacher embeds the page in a Canvas page, where a student finds their cards', async () => {
  const path = `/courses/${stack.course.id}/pages/${stack.course.pages[0].id}`;
  await visitCanvas(page, stack, stack.cast.teacher, `${path}/edit?tool=1`);
  await button('Embed').waitFor();
  expect(await violationsIn(page)).toEqual([]);
  const returned = page.waitForResponse(
    (response) => !!response.request().postData()?.startsWith('JWT='),
  );
  await button('Embed').click();
  await returned;
  expect(stack.course.pages[0].embeds).toMatchObject([{ title: 'Conversations for you' }]);

  await visitCanvas(page, stack, stack.ordinaryIds[2], path);
  await page
    .frameLocator('iframe[title="Conversations for you"]')
    .locator('.suggestion')
    .first()
    .waitFor();
});

test.each([
  ['in Canvas’s frame', 3],
  ['in the phone app', 4],
])(
  '%s, a student replies by a card, and returns to a higher count without it',
  async (where, place) => {
    await page.setViewportSize({ width: 375, height: 667 });
    const isApp = where.includes('app');
    const studentId = stack.ordinaryIds[place];
    if (isApp) await visitCanvas(page, stack, studentId, `/courses/${stack.course.id}/phone_app`);
    const kith = isApp ? page : await openKith(page, stack, studentId);
    await kith.locator('.steps', { hasText: '0 of 2 replies' }).waitFor();
    const link = kith.locator(`a[data-card][data-topic="${week.id}"]`).first();
    const cardId = await link.getAttribute('data-card');
    expect(
      await kith
        .locator('a[data-card]')
        .first()
        .evaluate((first) => first.getBoundingClientRect().bottom),
    ).toBeLessThan(560);
    if (isApp) expect(await violationsIn(page)).toEqual([]);
    await kith.locator('#new-note').fill('Not reloaded');

    const [canvas] = await Promise.all([browser.waitForEvent('page'), link.click()]);
    const entry = canvas.locator('.entry.highlighted');
    await entry.getByText('Reply', { exact: true }).click();
    await entry.getByLabel('Your reply').fill('I found the same.');
    await entry.getByRole('button', { name: 'Post reply' }).click();
    await entry.getByText('I found the same.').waitFor();
    await canvas.close();
    await kith.locator('.steps', { hasText: '1 of 2 replies' }).waitFor({ timeout: 10_000 });
    expect(await kith.locator(`a[data-card="${cardId}"]`).count()).toBe(0);
    expect(await kith.locator('#new-note').inputValue()).toBe('Not reloaded');
  },
);

test('with two discussions in a week, a phone’s first screen still has a card’s button', async () => {
  const { course, cast, ordinaryIds } = stack;
  const { key } = await stack.stored();
  const excludedTopicIds = [...course.topics.keys()].filter((id) => id !== week.id);
  const second = addTopic(course, 'Week 10: Field notes', {
    authorId: cast.teacher,
    createdAt: week.createdAt,
  });
  second.assigning.dueAt = week.assigning.dueAt;
  post(second, { authorId: ordinaryIds[5], text: 'Mine' });
  await saveSettings(key, { excludedTopicIds });
  await stack.sync('routine');
  await page.setViewportSize({ width: 375, height: 667 });
  try {
    const kith = await openKith(page, stack, ordinaryIds[5]);
    await kith.locator('.progress-line').nth(1).waitFor();
    const link = kith.locator('a[data-card]').first();
    // The rest of the screen is Canvas's.
    expect(await link.evaluate((each) => each.getBoundingClientRect().bottom)).toBeLessThan(500);
    expect(await violationsIn(page)).toEqual([]);
  } finally {
    await page.setViewportSize({ width: 1280, height: 900 });
    deleteTopic(second);
    await saveSettings(key, { excludedTopicIds: [] });
    await stack.sync('routine');
  }
});

test('maths is typeset within the policy, and a saved goal changes the cards in place', async () => {
  const refusals = [];
  page.on(
    'console',
    (message) => /Content Security/.test(message.text()) && refusals.push(message.text()),
  );
  const kith = await openKith(page, stack, stack.ordinaryIds[5]);
  await kith.locator('#answers math mfrac').waitFor();
  await kith.locator('#new-note').fill('My goal is to learn how glaciers shape moraines.');
  await button('Save note').click();
  await kith.locator('.suggestion:has-text("your goal"):has-text("glaciers")').waitFor();
  await kith.getByText('Your note is saved').waitFor();
  expect(refusals).toEqual([]);
  expect(await violationsIn(page)).toEqual([]);
});

test('a teacher embeds one discussion in its prompt', async () => {
  const path = `/courses/${stack.course.id}/discussion_topics/${week.id}`;
  await visitCanvas(page, stack, stack.cast.teacher, `${path}?tool=1`);
  await toolFrame(page).getByLabel('Show').selectOption(week.id);
  await Promise.all([page.waitForResponse('**/deep_linking_response*'), button('Embed').click()]);

  const kith = await openKith(page, stack, stack.ordinaryIds[6], { path });
  await kith.locator('.steps', { hasText: '0 of 2 replies' }).waitFor();
  await kith.locator('.suggestion').nth(2).waitFor();
  expect(await violationsIn(page)).toEqual([]);
});
