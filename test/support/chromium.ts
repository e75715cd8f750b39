import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { chromiumOnPath } from '../../scripts/chromium.js';

/** A fresh Chromium profile that blocks third-party cookies, or every cookie. */
export async function newProfile(blockAllCookies: boolean) {
  const profile = await mkdtemp(join(tmpdir(), 'kith-chromium-'));
  const preferences = {
    cookie_controls_mode: 1,
    block_third_party_cookies: true,
    ...(blockAllCookies && { default_content_setting_values: { cookies: 2 } }),
  };
  await mkdir(join(profile, 'Default'));
  await writeFile(join(profile, 'Default/Preferences'), JSON.stringify({ profile: preferences }));
  const remove = () =>
    void rm(profile, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
  return { profile, remove };
}

export async function openChromium({ blockAllCookies = false, ...options } = {}) {
  const { profile, remove } = await newProfile(blockAllCookies);
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: await chromiumOnPath(),
    args: ['--disable-gpu', '--disable-quic'],
    viewport: { width: 1280, height: 900 },
    ...options,
  });
  return context.on('close', remove);
}
