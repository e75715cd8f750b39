import { firefox } from 'playwright-core';
import which from 'which';

const NAMES = ['firefox-esr', 'firefox'];
/** Values of `network.cookie.cookieBehavior`. */
const [BLOCK_ALL, PARTITION] = [2, 5];

/** The system's own Firefox, over WebDriver BiDi, with its usual cookie rules or with no cookies. */
export async function openFirefox({ blockAllCookies = false } = {}) {
  const found = await Promise.all(NAMES.map((name) => which(name, { nothrow: true })));
  const executablePath = found.find(Boolean);
  if (!executablePath) throw new Error('Install Firefox first: apt install firefox-esr');
  return firefox.launchPersistentContext('', {
    channel: 'moz-firefox',
    executablePath,
    viewport: { width: 1280, height: 900 },
    // Firefox cannot emulate these yet.
    colorScheme: null,
    contrast: null,
    forcedColors: null,
    reducedMotion: null,
    firefoxUserPrefs: {
      'network.cookie.cookieBehavior': blockAllCookies ? BLOCK_ALL : PARTITION,
      // Only this machine is reached, which needs no look-up.
      'network.dns.disabled': true,
    },
  });
}
