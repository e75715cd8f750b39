import { parseHTML } from 'linkedom';
import type { LaunchOptions } from '../../server/demo/simulator/lti/launch.ts';
import type { FormPost } from '../../server/demo/simulator/lti/oidc.ts';
import type { Simulator } from '../../server/demo/simulator/simulator.ts';

type Fields = Record<string, string> | [string, string][] | URLSearchParams;

export async function pageOf(response: Response) {
  const html = await response.text();
  let document;
  return {
    status: response.status,
    headers: response.headers,
    html,
    get document() {
      return (document ??= parseHTML(html).document);
    },
    /** What a reader sees, with white space collapsed. */
    get text(): string {
      const root = this.document.querySelector('body') ?? this.document.documentElement;
      return (root?.textContent ?? '').replace(/\s+/g, ' ').trim();
    },
  };
}

export type HttpPage = Awaited<ReturnType<typeof pageOf>>;

/** The fields that a browser would post from the page's first form with this action. */
export function formIn({ document }: HttpPage, action: string) {
  const fields = new URLSearchParams();
  const form = document.querySelector(`form[action="${action}"]`);
  for (const field of form.querySelectorAll('input[name], textarea[name]')) {
    if (field.type !== 'checkbox') fields.append(field.name, field.value ?? '');
    else if (field.hasAttribute('checked')) fields.append(field.name, field.value || 'on');
  }
  return fields;
}

export function postForm({ url, fields }: { url: string; fields: Fields }, headers = {}) {
  const body = new URLSearchParams(fields);
  return fetch(url, { method: 'POST', body, headers, redirect: 'manual' });
}

/** The address that one of Kith's relay pages sends the browser on to. */
export function relayedTo({ document }: HttpPage) {
  const form = document.querySelector('#relay');
  if (!form) return null;
  const url = new URL(form.getAttribute('action')!);
  for (const { name, value } of form.querySelectorAll('input')) url.searchParams.set(name, value);
  return url;
}

/** Plays a browser through the OIDC login, up to the form that Canvas would post to Kith. */
export async function logIn(
  sim: Simulator,
  options: LaunchOptions,
): Promise<FormPost & { cookie: string }> {
  const response = await postForm(sim.beginLaunch(options));
  const page = await pageOf(response);
  const location = page.headers.get('location');
  const authorizeUrl = location ? new URL(location) : relayedTo(page);
  if (!authorizeUrl) throw new Error(`Kith refused the login (${page.status}): ${page.text}`);
  const cookie = response.headers.getSetCookie().map((each) => each.split(';')[0]);
  return { ...(await sim.authorize(authorizeUrl.searchParams)), cookie: cookie.join('; ') };
}

/** One launch as a browser tab holds it: the landing page, and requests with its session. */
export function tabOf(origin: string, landing: HttpPage) {
  const token = /name="kith-session" content="([^"]+)"/.exec(landing.html)?.[1] ?? null;
  const send = async (path: string, init: RequestInit, headers: object) => {
    const session = token ? { 'Kith-Session': token } : {};
    const all = { ...session, ...init.headers, ...headers } as Record<string, string>;
    return pageOf(await fetch(origin + path, { ...init, headers: all }));
  };
  return {
    /** The launch's own response. */
    first: landing,
    landing,
    token,
    get: (path: string, headers = {}) => send(path, {}, headers),
    post: (path: string, fields: Fields = {}, headers = {}) =>
      send(
        path,
        { method: 'POST', body: new URLSearchParams(fields), headers: { Origin: origin } },
        headers,
      ),
  };
}

export type Tab = ReturnType<typeof tabOf>;
