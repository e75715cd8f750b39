// Chromium or the system's own Firefox, through Puppeteer: Playwright needs a Firefox of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { launch } from 'puppeteer-core';
import type { Frame, Page } from 'puppeteer-core';
import which from 'which';
import { chromiumOnPath } from '../../scripts/chromium.js';
import { newProfile } from './chromium.ts';

const PATIENCE = 40_000;
const defaultViewport = { width: 1280, height: 900 };
/** Values of Firefox's `network.cookie.cookieBehavior`. */
const [BLOCK_ALL, PARTITION] = [2, 5];

// Both go without their back-forward cache, which would hide what Back does to a frame.
async function openFirefox(blockAllCookies: boolean) {
  const names = ['firefox-esr', 'firefox'];
  const found = await Promise.all(names.map((name) => which(name, { nothrow: true })));
  const executablePath = found.find(Boolean);
  if (!executablePath) throw new Error('Install Firefox first: apt install firefox-esr');
  const extraPrefsFirefox = {
    'network.cookie.cookieBehavior': blockAllCookies ? BLOCK_ALL : PARTITION,
    'browser.sessionhistory.max_total_viewers': 0,
    // Only this machine is reached, which needs no look-up.
    'network.dns.disabled': true,
  };
  return launch({ browser: 'firefox', executablePath, defaultViewport, extraPrefsFirefox });
}

export async function openBrowser({ blockAllCookies = false }) {
  if (process.env.TEST_BROWSER === 'firefox') return openFirefox(blockAllCookies);
  const { profile, remove } = await newProfile(blockAllCookies);
  const browser = await launch({
    executablePath: (await chromiumOnPath()) ?? chromium.executablePath(),
    userDataDir: profile,
    defaultViewport,
    args: [
      '--no-sandbox',
      '--disable-gpu',
      '--disable-quic',
      '--disable-features=BackForwardCache',
    ],
  });
  return browser.on('disconnected', remove);
}

function marked(selector: string, text: string) {
  if (document.readyState === 'loading' || document.body.inert) return null;
  const matches = (element) => new RegExp(`^(${text})$`).test(element.textContent.trim());
  return [...document.querySelectorAll(selector)].find(
    (each) => matches(each) && each.checkVisibility(),
  );
}

const elementIn = (frame: Frame, selector: string, text: string) =>
  frame.evaluateHandle(marked, selector, text).then(
    (handle) => handle.asElement(),
    // A launch replaces the frame's document several times.
    () => null,
  );

/** Waits until `count` frames of the page show such an element. `text` is a pattern for all of its text. */
export async function find(page: Page, selector: string, text: string, count = 1) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(150)) {
    const tries = page
      .frames()
      .map((frame) => Promise.race([elementIn(frame, selector, text), sleep(1000)]));
    const found = (await Promise.all(tries)).filter(Boolean);
    if (found.length >= count) return found[0]!;
  }
  const texts = page
    .frames()
    .map((frame) => frame.evaluate(() => document.body.innerText.slice(0, 300)));
  throw new Error(`No ${selector} says "${text}": ${(await Promise.all(texts)).join('\n---\n')}`);
}

export async function click(page: Page, text: string) {
  await (await find(page, 'a, button', text)).click();
}
