import { greatest } from 'd3-array';
import { DAY, MINUTE, SECOND } from '../../course/time.ts';
import { countPlatformKeys } from '../../lti/keys.ts';
import { toolConfig } from '../../lti/tool-config.ts';
import { listCourses } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listGrants } from '../../store/grants.ts';
import { listSchools } from '../../store/schools.ts';
import type { School } from '../../store/schools.ts';
import { unseal } from '../../store/secrets.ts';
import type { Config } from '../../system/config.ts';
import { httpRequest } from '../../system/http.ts';
import { UserError } from '../../system/user-error.ts';
import { apiKeyFault } from '../connection/api-key-fault.ts';
import { apiKeyOf } from '../connection/canvas-access.ts';

/** Gives what it found in order, or throws a `UserError` that names the fix. */
export type DoctorCheck = () => Promise<string>;

const QUICK = { timeout: 10 * SECOND };
const LET_OUT = 'Allow outgoing HTTPS to that host, or check HTTPS_PROXY.';
const MOST_CLOCK_SKEW = 2 * MINUTE;

function failWith(fix: string): (cause: Error) => never {
  return (cause) => {
    throw new UserError(`${fix} (${cause.message})`);
  };
}

async function bodyAt(url: string): Promise<string> {
  const { status, body } = await httpRequest(url, QUICK);
  if (status >= 400) throw new Error(`HTTP ${status}`);
  return body.toString();
}

export async function checkAddress({ url }: Config): Promise<string> {
  const fix = `Kith does not answer at ${url}. Start it, and check KITH_URL, the proxy and its certificate.`;
  const body = await bodyAt(`${url}/readyz`).catch(failWith(fix));
  if (body.trim() !== 'ready')
    throw new UserError(
      `Something other than Kith answers at ${url}. Check KITH_URL and the proxy.`,
    );
  return `Kith answers at ${url}`;
}

/** What to tell whoever starts Kith or a command with a secret that opens no school's key. */
export async function secretFault(config: Config): Promise<string | null> {
  const keys = (await listSchools()).map(({ signingKey }) => unseal(config, signingKey.privateKey));
  const opened = await Promise.allSettled(keys);
  return opened.length > 0 && opened.every(({ status }) => status === 'rejected')
    ? 'KITH_SECRET is not the secret that encrypted this database. Set it to that one, or give that one as KITH_OLD_SECRET.'
    : null;
}

async function checkEncryption(config: Config, school: School): Promise<string> {
  const grants = await listGrants(school.id);
  const sealed = [
    school.signingKey.privateKey,
    ...(school.apiKey ? [school.apiKey.secret] : []),
    ...grants.flatMap(({ accessToken, refreshToken }) => [accessToken, refreshToken]),
  ];
  for (const each of sealed) await unseal(config, each);
  const current: Config = { ...config, secrets: [config.secrets[0]] };
  await Promise.all(sealed.map((each) => unseal(current, each))).catch(() => {
    throw new UserError('Some still need KITH_OLD_SECRET. Run `kith platform rotate-key`.');
  });
  return 'its keys and tokens open with KITH_SECRET';
}

async function checkLtiKey(config: Config, school: School): Promise<string> {
  if (!school.clientId) {
    throw new UserError(
      `Make the key in Canvas, then run \`kith platform set ${school.id} --client-id ID\`.`,
    );
  }
  const url = toolConfig(config, school.id).public_jwk_url;
  const fix = `Canvas cannot fetch ${url}. Check that Kith is running, with this MONGODB_URI.`;
  await bodyAt(url).catch(failWith(fix));
  const state = school.guid ? '' : `; make the first launch at ${school.canvasUrl}`;
  return `client id ${school.clientId}${state}`;
}

async function checkCanvasKeys(school: School): Promise<string> {
  const fix = `Kith cannot fetch ${school.keysUrl}. ${LET_OUT}`;
  if ((await countPlatformKeys(school).catch(failWith(fix))) === 0) {
    throw new UserError(`${school.keysUrl} lists no key. Set up LTI signing keys in Canvas.`);
  }
  return `fetched from ${new URL(school.keysUrl).host}`;
}

async function checkClock({ canvasUrl }: School): Promise<string> {
  const fix = `Kith cannot reach ${canvasUrl}. ${LET_OUT}`;
  const { headers } = await httpRequest(canvasUrl, { ...QUICK, method: 'HEAD' }).catch(
    failWith(fix),
  );
  const skew = Math.abs(Date.now() - Date.parse(String(headers.date)));
  if (skew > MOST_CLOCK_SKEW) {
    throw new UserError(
      `This machine's clock is ${Math.round(skew / MINUTE)} minutes from Canvas's. Turn on time synchronization.`,
    );
  }
  return Number.isNaN(skew) ? 'Canvas does not tell its time' : "agrees with Canvas's";
}

/** Canvas shows this option only in its answers to a token, so the latest sync has to tell. */
async function lacksIncludes({ id }: School): Promise<boolean> {
  const syncedAt = ({ generation }: StoredCourse): number => generation?.syncedAt ?? 0;
  const lately = (await listCourses(id)).filter((each) => syncedAt(each) > Date.now() - DAY);
  return greatest(lately, syncedAt)?.term?.name === '';
}

export async function checkApiKey(config: Config, school: School): Promise<string> {
  if (!school.apiKey) {
    throw new UserError(
      `There is none. \`kith platform show ${school.id}\` says how to make and add it.`,
    );
  }
  const fault = await apiKeyFault(config, school, await apiKeyOf(config, school));
  if (fault) throw new UserError(fault);
  if (await lacksIncludes(school)) {
    throw new UserError(
      `At the last sync, API key ${school.apiKey.clientId} lacked Allow Include Parameters, so Kith misses peer-review comments and terms' names. Tick it under Developer Keys. The next sync clears this.`,
    );
  }
  return `key ${school.apiKey.clientId} is ON, with Kith's redirect URI and scopes`;
}

async function checkCourses({ id }: School): Promise<string> {
  const connected = (await listCourses(id)).filter(({ connection }) => connection);
  const stuck = connected.filter(
    ({ connection, sync }) => connection?.dead || sync.state === 'failed',
  );
  if (stuck.length > 0) {
    throw new UserError(
      `${stuck.length} of ${connected.length} cannot sync. \`kith records courses ${id}\` says why.`,
    );
  }
  return `${connected.length} connected`;
}

export function checksOf(config: Config, school: School): Record<string, DoctorCheck> {
  return {
    Encryption: () => checkEncryption(config, school),
    'LTI key': () => checkLtiKey(config, school),
    "Canvas's keys": () => checkCanvasKeys(school),
    Clock: () => checkClock(school),
    'API key': () => checkApiKey(config, school),
    Courses: () => checkCourses(school),
  };
}
