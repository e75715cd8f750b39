import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { BrowserContext } from 'playwright-core';
import {
  openChromium,
  openKith,
  toolFrame,
  violationsIn,
  visitCanvas,
} from '../support/browser.ts';
import { envFor, spawnKith } from '../support/command.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';

let stack: Stack;
let browser: BrowserContext;
beforeAll(async () => {
  stack = await startStack({
    sample: { students: 16, weeks: 5, plantedShare: 0.4, coursework: false },
    school: false,
  });
  browser = await openChromium();
});
afterAll(async () => {
  await browser.close();
  await stack.stop();
});

const kith = async (...words) => (await spawnKith(envFor(stack.config), ...words)).stdout;

test("the admin guide's steps lead from an invitation to a teacher's first flags", async () => {
  const { cast, sim, planted } = stack;
  const page = await browser.newPage();
  const frame = toolFrame(page);
  const press = (place, name) => place.getByRole('button', { name, exact: true }).click();
  let link;

  const steps = {
    async 'Invite the school'() {
      link = (await kith('platform', 'invite', sim.url)).trim();
    },
    async 'Register the LTI key'() {
      await visitCanvas(page, stack, cast.admin, '/accounts/1');
      await page.getByLabel('Dynamic Registration URL').fill(link);
      await press(page, 'Continue');
      expect(await frame.locator('#client-id').innerText()).toBe(sim.ltiKey.clientId);
      expect(await violationsIn(page)).toEqual([]);
      await press(frame, 'Continue');
    },
    async 'Install the app'() {
      await press(page, 'Turn on');
      await press(page, 'Add By Client ID');
      await openKith(page, stack, cast.admin, { path: '/accounts/1/external_tools/1' });
      const step = await frame.locator('pre').innerText();
      expect(await violationsIn(page)).toEqual([]);
      await kith(...step.split(' ').slice(1));
    },
    async 'Add the API key'() {
      await openKith(page, stack, cast.admin, { path: '/accounts/1/external_tools/1' });
      expect(await violationsIn(page)).toEqual([]);
      const keys = await browser.newPage();
      await keys.goto(`${sim.url}/accounts/1`);
      await keys.getByLabel('Redirect URIs').fill(await frame.locator('#redirect-uri').innerText());
      await keys.getByLabel('Scopes, one a line').fill(await frame.locator('#scopes').innerText());
      await keys.getByLabel('Enforce Scopes').check();
      await keys.getByLabel('Allow Include Parameters').check();
      await press(keys, 'Save API key');
      await frame.getByLabel('Key id').fill(await keys.locator('#api-client-id').innerText());
      await frame.getByLabel('Secret').fill(await keys.locator('#api-secret').innerText());
      await keys.close();
      await press(frame, 'Check and save');
      await frame.getByText('Canvas accepted API key').waitFor();
    },
    async 'Connect a course'() {
      await openKith(page, stack, cast.teacher);
      expect(await violationsIn(page)).toEqual([]);
      await press(frame, 'Connect Canvas');
      await press(frame, 'Authorize');
      const absent = planted.find(({ kind }) => kind === 'absent')!;
      await frame
        .locator(`a[href="/students/${absent.studentId}"]`)
        .first()
        .waitFor({ timeout: 90_000 });
    },
    async Check() {
      expect(await kith('doctor')).toMatch(/^ok +API key/m);
      await openKith(page, stack, cast.admin, { path: '/accounts/1/external_tools/1' });
      await frame.getByRole('button', { name: /^Check/ }).click();
      await frame.getByText('Failing: 0.').waitFor({ timeout: 60_000 });
      await frame.getByText('Permissions').click();
      expect(await violationsIn(page)).toEqual([]);
    },
  };

  const guide = await readFile('docs/admin.md', 'utf8');
  const titles = [...guide.matchAll(/^\d\. \*\*(.+?)\.\*\*/gm)].map(([, title]) => title!);
  expect(titles).toEqual(Object.keys(steps));
  for (const title of titles) await steps[title]();
});
