// What a school meets on its first day: keys that are not quite right, and Canvas's own ways.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { checkApiKey } from '../../server/actions/schools/diagnose.ts';
import { invite } from '../../server/actions/schools/invitations.ts';
import { installByClientId } from '../../server/demo/simulator/lti/installs.ts';
import { addSampleCourse } from '../../server/demo/sample/generate.ts';
import { markConnectionDead } from '../../server/store/courses.ts';
import { findSchool, listSchools } from '../../server/store/schools.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { ROUTES } from '../support/routes.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import { pageOf, relayedTo } from '../support/tab.ts';
import { tabFor, visitablePaths } from '../support/tour.ts';

const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
const tiny = { students: 4, weeks: 1, coursework: false };
const account = { placement: 'account_navigation' };

let stack: Stack;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 12, weeks: 3, coursework: false } });

  await stack.connect();
});

afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const open = async (url) => pageOf(await fetch(url));
const schoolsAt = async ({ url }) => (await listSchools()).filter((each) => each.canvasUrl === url);
const newCampus = (behaviour = {}) => stack.addCampus({ sample: tiny, school: false, behaviour });
const register = async ({ sim }) =>
  open(sim.beginRegistration(await invite(stack.config, sim.url)));

describe('an API key', () => {
  test.each([
    ['is OFF', () => ({ on: false }), /is OFF\. Set its state to ON/],
    [
      'has another redirect URI',
      () => ({ redirectUris: ['https://x.example/'] }),
      /Add http\S+\/oauth\/callback/,
    ],
    [
      'lacks scopes',
      () => ({
        scopes: stack.sim.apiKey.scopes.filter((scope) => !/\/(modules|sections)$/.test(scope)),
      }),
      /lacks scopes\. Add url:\S+\/sections, url:\S+\/modules(?![/,])/,
    ],
  ])('that %s is not saved, and fails the doctor and its page', async (_name, change, words) => {
    const { sim, config, school, cast } = stack;
    Object.assign(sim.apiKey, change());
    const admin = await stack.launch(cast.admin, account);
    const { clientId, secret } = sim.apiKey;
    const saving = await admin.post('/admin/api-key', { clientId, secret });
    expect([saving.status, saving.text]).toEqual([422, expect.stringMatching(words)]);
    expect((await findSchool(school.id))!.apiKey).toEqual(school.apiKey);
    expect((await admin.get('/admin/api-key')).text).toMatch(words);
    await expect(checkApiKey(config, school)).rejects.toThrow(words);
  });

  test('that does not enforce scopes passes', async () => {
    stack.sim.apiKey.scopes = null;
    expect(await checkApiKey(stack.config, stack.school)).toMatch(/is ON/);
  });

  test('disconnects nobody by being switched off and on', async () => {
    const { sim } = stack;
    const { connection } = await stack.stored();
    sim.apiKey.on = false;
    await expect(stack.sync()).rejects.toThrow(/API key.*it is OFF/);
    expect((await stack.stored()).connection).toEqual(connection);
    sim.apiKey.on = true;
    expect(await stack.sync()).toMatchObject({ connection, sync: { error: null } });
  });

  test("that a teacher may not authorize says so, and doesn't blame the secret", async () => {
    const { sim, cast } = stack;
    sim.apiKey.barredIds = [cast.ta];
    const consent = relayedTo(await (await stack.launch(cast.ta)).post('/connect'))!;
    const answer = await fetch(consent, { headers: { Cookie: sim.cookieFor(cast.ta) } });
    expect((await pageOf(answer)).text).toContain('does not let your account authorize');
  });
});

describe('registering', () => {
  test('in older Canvas leads to a client id, which installs in one course alone', async () => {
    const campus = await newCampus();
    const { sim, cast, course, world, launch } = campus;
    const other = addSampleCourse(world, { ...tiny, seed: 2 });
    const { text } = await register(campus);
    expect(text).toMatch(/By Client ID.*For every course.*For one course/);
    expect(text).not.toContain('Availability');

    sim.tool!.on = true;
    installByClientId(sim, course.id);
    const { fields } = sim.beginLaunch({ userId: cast.teacher });
    expect(fields.lti_deployment_id).not.toBe(sim.ltiKey.deploymentId);
    await expect(launch(cast.admin, account)).rejects.toThrow(/no install here/);
    await expect(launch(other.cast.teacher, { courseId: other.course.id })).rejects.toThrow(
      /no install/,
    );
    const { landing } = await launch(cast.teacher);
    expect(landing.text).toContain(`kith platform show ${(await schoolsAt(sim))[0]!.id}`);
    expect(landing.text).not.toContain('navigation');
  });

  test('in newer Canvas leads to availability, since a client id is refused', async () => {
    const campus = await newCampus({ installFlow: 'locked-apps' });
    const { sim, cast, course, launch } = campus;
    const { text } = await register(campus);
    expect(text).toMatch(/Availability and Exceptions.*For every course.*For one course/);
    expect(text).not.toContain('By Client ID');

    sim.tool!.on = true;
    expect(() => installByClientId(sim)).toThrow(/403/);
    await expect(launch(cast.teacher)).rejects.toThrow(/no install here/);
    expect(await schoolsAt(sim)).toMatchObject([{ rootDeploymentId: sim.ltiKey.deploymentId }]);
    sim.tool!.installs.exceptionIds.add(course.id);
    expect((await launch(cast.teacher)).token).not.toBeNull();
  });

  test('survives a reload, and a used link names the key that it made', async () => {
    const { sim } = await newCampus();
    const link = await invite(stack.config, sim.url);
    const address = sim.beginRegistration(link);
    const [first, again] = [await open(address), await open(address)];
    expect([again.status, again.text]).toEqual([200, first.text]);
    expect((await open(sim.beginRegistration(link))).text).toContain(
      `made LTI key ${sim.ltiKey.clientId}`,
    );
    expect(await schoolsAt(sim)).toHaveLength(1);
  });

  test('again replaces the LTI key of the same school, and keeps the rest', async () => {
    const campus = await stack.addCampus({ sample: tiny });
    const { sim, school, cast, launch, stored } = campus;
    await launch(cast.teacher);
    const { key } = await stored();
    sim.ltiKey = {
      clientId: '10000000000077',
      deploymentId: sim.ltiKey.deploymentId.replace(/^1/, '7'),
    };
    sim.behaviour.installFlow = 'apps';
    expect((await register(campus)).text).toContain(`replaces key ${school.clientId}`);
    expect(await schoolsAt(sim)).toMatchObject([{ id: school.id, apiKey: school.apiKey }]);

    sim.tool!.on = true;
    sim.tool!.installs.account = 'available';
    expect((await launch(cast.teacher)).token).not.toBeNull();
    expect((await launch(cast.admin, account)).token).not.toBeNull();
    expect((await stored()).key).toBe(key);
  });

  test('with an invitation for another address asks for the right one', async () => {
    const { sim } = await newCampus();
    const { text } = await open(sim.beginRegistration(await invite(stack.config, stack.sim.url)));
    expect(text).toContain(`Ask for an invitation made out to ${new URL(sim.url).host}`);
    expect(text).not.toContain('same link');
    expect(sim.tool).toBeNull();
  });

  test('is refused to a platform that is not Canvas, and so is its launch', async () => {
    const methods: string[] = [];
    const moodle = createServer(({ method, headers }, response) => {
      const at = (path) => `http://${headers.host}/mod/lti/${path}`;
      methods.push(method!);
      response.end(
        JSON.stringify({
          issuer: `http://${headers.host}`,
          authorization_endpoint: at('auth.php'),
          jwks_uri: at('certs.php'),
          registration_endpoint: at('openid-registration.php'),
          'https://purl.imsglobal.org/spec/lti-platform-configuration': {
            product_family_code: 'moodle',
          },
        }),
      );
    }).listen(0, '127.0.0.1');
    await once(moodle, 'listening');
    const url = `http://127.0.0.1:${(moodle.address() as AddressInfo).port}`;
    const query = new URLSearchParams({
      openid_configuration: `${url}/config`,
      registration_token: 't',
    });
    const { text } = await open(`${await invite(stack.config, url)}?${query}`);
    moodle.close().closeAllConnections();
    expect(text).toContain('is not Canvas');
    expect([methods, await schoolsAt({ url })]).toEqual([['GET'], []]);

    const claims = {
      [`${LTI}tool_platform`]: { guid: stack.sim.guid, product_family_code: 'moodle' },
      [`${LTI}custom`]: undefined,
    };
    const { landing } = await stack.launch(stack.cast.teacher, { claims });
    expect(landing.text).toContain('only in Canvas');
  });
});

test('"Needs reconnecting" names whom to ask', async () => {
  const { cast, world } = stack;
  await markConnectionDead(await stack.stored());
  const { landing } = await stack.launch(cast.admin, account);
  const { name } = world.users.get(cast.teacher)!;
  expect(landing.text).toContain(`Needs reconnecting Ask ${name} (user ${cast.teacher})`);
});

test('an observer finds a plain note where a page embeds Kith', async () => {
  const embed = { title: 'Join in', url: `${stack.config.url}/lti/launch`, custom: {}, height: 9 };
  const { landing, token } = await stack.launch(stack.cast.observer, { embed });
  expect([landing.status, token]).toEqual([200, null]);
  expect(landing.text).toContain('nothing here for observers');
  expect(landing.text).not.toContain('could not open');
});

test('"Act as user" is offered no button that would be refused', async () => {
  const paths = await visitablePaths(stack, ROUTES);
  paths.push({ audience: 'admin', name: 'erase', path: '/admin/records?school=all' });
  async function pagesThatPost(realUserId) {
    const tabs = {};
    const names: string[] = [];
    for (const { audience, name, path } of paths) {
      tabs[audience] ??= await tabFor(stack, audience, { realUserId });
      const { document } = await tabs[audience].get(path);
      const offered = 'form[method="post"] button:not([disabled]), button[hx-post]:not([disabled])';
      if (document.querySelector(offered)) names.push(name);
    }
    return names;
  }
  expect(await pagesThatPost(null)).toEqual(
    expect.arrayContaining(['/admin/api-key', '/admin/privacy', 'erase', '/deep-link']),
  );
  expect(await pagesThatPost(stack.cast.observer)).toEqual([]);
});
