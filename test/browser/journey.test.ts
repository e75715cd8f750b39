import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { openChromium, toolFrame } from '../support/browser.ts';

function kithDemo(...options) {
  const env = { ...process.env, MONGODB_URI: process.env.TEST_MONGODB_URI };
  const command = ['--import', 'tsx', 'server/cli/main.ts', 'demo', ...options];
  const child = spawn(process.execPath, command, { env });
  return { child, exited: once(child, 'close'), errors: text(child.stderr) };
}

let demo, context, page, kith;
let printed = '';

beforeAll(async () => {
  demo = kithDemo();
  demo.child.stdout.on('data', (chunk) => (printed += chunk));
  await Promise.race([once(demo.child.stdout, 'data'), demo.exited]);
  if (!printed) throw new Error(await demo.errors);
  context = await openChromium();
  page = await context.newPage();
  kith = toolFrame(page);
});

afterAll(async () => {
  demo.child.kill();
  await context?.close();
});

async function teacherSeesFlags() {
  await page.goto(printed.trim());
  await page.getByRole('link', { name: 'Open as teacher' }).click();
  await kith.getByRole('button', { name: 'Connect Canvas' }).click();
  await kith.getByRole('button', { name: 'Authorize' }).click();
  await kith.getByRole('progressbar').waitFor();

  const attention = kith.getByRole('region', { name: 'Who needs attention' });
  await attention.waitFor({ timeout: 100_000 });
  expect(await attention.getByRole('heading', { level: 3 }).count()).toBeGreaterThan(4);
  expect(new URL(page.frame('tool_content').url()).hostname).not.toBe(new URL(page.url()).hostname);

  // The frame grows to fit its page, so that only Canvas scrolls.
  await page.frame('tool_content').waitForFunction(() => {
    return innerHeight > 900 && document.documentElement.scrollHeight <= innerHeight;
  });
}

async function teacherOpensOtherCourse() {
  const others = kith.getByRole('region', { name: /^Your other course/ });
  const first = page.url();
  await others.getByRole('link', { name: /evening class/ }).click();
  await others.getByRole('link', { name: 'Cities and Climate', exact: true }).waitFor();
  expect(page.url()).not.toBe(first);
}

async function studentAnswersSuggestion() {
  await page.getByRole('link', { name: 'Switch person' }).click();
  await page.getByRole('link', { name: 'Open as student' }).click();
  const card = kith.locator('article:has(a[href*="entry_id="])').first();
  const excerpt = await card.locator('.excerpt').innerText();
  expect(await kith.locator('body').innerText()).not.toContain('Who needs attention');

  const [canvas] = await Promise.all([
    page.context().waitForEvent('page'),
    card.getByRole('link').click(),
  ]);
  await canvas.waitForURL(/discussion_topics\/\d+\?entry_id=\d+$/);
  const entry = canvas.locator('.entry.highlighted');
  expect(await entry.innerText()).toContain(excerpt.slice(0, 30));

  await entry.getByText('Reply', { exact: true }).click();
  await entry.getByLabel('Your reply').fill('I found the same in my town.');
  await entry.getByRole('button', { name: 'Post reply' }).click();
  await entry.getByText('I found the same in my town.').waitFor();
}

async function secondDemoFindsPortBusy() {
  const { port } = new URL(printed);
  const second = kithDemo('--port', port);
  expect(await second.exited).toEqual([1, null]);
  expect(await second.errors).toContain(`Port ${port} is already in use`);
}

test('the demo takes a teacher to flags and a student to a reply, prints one address and stops cleanly', async () => {
  await teacherSeesFlags();
  await teacherOpensOtherCourse();
  await studentAnswersSuggestion();
  await secondDemoFindsPortBusy();
  demo.child.kill('SIGINT');
  expect(await demo.exited).toEqual([0, null]);
  expect(printed).toMatch(/^http:\/\/127\.0\.0\.1:\d+\n$/);
}, 240_000);
