import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** Undefined when there is none, which makes Playwright use its own download. */
export async function chromiumOnPath() {
  const found = await Promise.all(NAMES.map((name) => which(name, { nothrow: true })));
  return found.find(Boolean);
}
