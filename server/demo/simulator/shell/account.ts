import { installByClientId } from '../lti/installs.ts';
import { toolFromJson } from '../lti/tool.ts';
import { parameter } from '../parameters.ts';
import { relaunchScreen, toolScreen } from './launches.ts';
import { Denial, present } from './visit.ts';
import type { SimPages, Screen, SimVisit } from './visit.ts';

const KEYS = '/accounts/1';

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

function forAdmin(handle: SimPages[string]): SimPages[string] {
  return (visit) => {
    if (!visit.user.admin) throw new Denial('Only admins can see the account.');
    return handle(visit);
  };
}

function showKeys({ site: { tool, ltiKey, apiKey, world, behaviour } }: SimVisit): Screen {
  const hasApps = behaviour.installFlow !== 'client-id';
  const locals = { tool, ltiKey, apiKey, hasApps, courses: world.courses };
  return { view: 'keys', title: 'Developer Keys', tab: 'keys', locals };
}

function register({ site, req }: SimVisit): Screen {
  const url = parameter(req, 'url').trim();
  if (!/^https?:\/\/\S+$/.test(url) || !URL.canParse(url)) throw new Denial('That is not a URL.');
  const locals = { src: site.beginRegistration(url) };
  return { view: 'registration', title: 'Register App', tab: 'keys', locals };
}

function pasteLtiKey({ site, req }: SimVisit): string {
  try {
    site.tool = toolFromJson(JSON.parse(parameter(req, 'json')));
  } catch (error) {
    throw new Denial(`Canvas would refuse that configuration. ${String(error)}`);
  }
  return KEYS;
}

function switchLtiKey({ site }: SimVisit): string {
  const tool = present(site.tool, 'key');
  tool.on = !tool.on;
  return KEYS;
}

function install({ site, req }: SimVisit): string {
  present(site.tool, 'key');
  installByClientId(site, parameter(req, 'course') || undefined);
  return KEYS;
}

function makeAvailable({ site, req }: SimVisit): string {
  const { installs } = present(site.tool, 'key');
  const courseId = parameter(req, 'course');
  if (courseId) installs.exceptionIds.add(courseId);
  else Object.assign(installs, { account: 'available', exceptionIds: new Set() });
  return KEYS;
}

function saveApiKey({ site, req }: SimVisit): string {
  Object.assign(site.apiKey, {
    on: parameter(req, 'on') !== '',
    redirectUris: wordsOf(parameter(req, 'redirect_uris')),
    scopes: parameter(req, 'enforce') ? wordsOf(parameter(req, 'scopes')) : null,
    allowIncludes: parameter(req, 'allow_includes') !== '',
  });
  return `${KEYS}#api-key`;
}

export const accountPages: SimPages = {
  [`GET ${KEYS}`]: forAdmin(showKeys),
  [`GET ${KEYS}/external_tools/1`]: forAdmin((visit) => toolScreen(visit, 'account_navigation')),
  [`GET ${KEYS}/external_tools/retrieve`]: forAdmin((visit) => relaunchScreen(visit)),
  [`POST ${KEYS}/installs`]: forAdmin(install),
  [`POST ${KEYS}/availability`]: forAdmin(makeAvailable),
  [`POST ${KEYS}/registration`]: forAdmin(register),
  [`POST ${KEYS}/lti_key`]: forAdmin(pasteLtiKey),
  [`POST ${KEYS}/lti_key/state`]: forAdmin(switchLtiKey),
  [`POST ${KEYS}/api_key`]: forAdmin(saveApiKey),
};
