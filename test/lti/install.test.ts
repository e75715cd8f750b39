import { execFile } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import request from 'supertest';
import { invite } from '../../server/actions/register-school.ts';
import { examine } from '../../server/cli/doctor-work.ts';
import { endpointsOf } from '../../server/lti/endpoints.ts';
import { createApp } from '../../server/pages/app.ts';
import { findSchool, listSchools } from '../../server/store/schools.ts';
import { randomToken } from '../../server/store/secrets.ts';
import { readConfig } from '../../server/system/config.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import { pageOf } from '../support/tab.ts';

const unregistered = {
  sample: { students: 6, weeks: 2, coursework: false },
  school: false as const,
};

let stack: Stack;
beforeAll(async () => {
  stack = await startStack(unregistered);
});
afterAll(() => stack.stop());

describe('settings', () => {
  const env = {
    KITH_URL: 'https://kith.example.edu/',
    KITH_SECRET: randomToken(),
    MONGODB_URI: 'mongodb://db/kith',
  };

  test('have safe defaults, and an empty value counts as unset', () => {
    expect(readConfig({ ...env, PORT: '' })).toMatchObject({
      url: 'https://kith.example.edu',
      port: 3000,
      retentionDays: 180,
      metricsToken: null,
    });
    expect(readConfig({ ...env, KITH_URL: 'http://localhost:3000' }).host).toBe('127.0.0.1');
  });

  test.each([
    [{ KITH_SECRET: undefined }, /KITH_SECRET is not set/],
    [{ KITH_SECRET: 'hunter2' }, /too weak/],
    [{ KITH_SECRET: 'changeme'.repeat(8) }, /too weak/],
    [{ KITH_URL: 'http://kith.example.edu' }, /https/],
    [{ KITH_URL: 'http://localhost:3000', NODE_ENV: 'production' }, /https/],
    [{ KITH_URL: 'kith.example.edu' }, /https/],
    [{ KITH_URL: 'https://example.edu/kith' }, /no path/],
    [{ MONGODB_URI: 'postgres://db', PORT: 'eighty' }, /MONGODB_URI.*\nPORT/],
  ])('refuse %j', (change, words) => {
    expect(() => readConfig({ ...env, ...change })).toThrow(words);
  });

  test('the doctor names each one that is missing', async () => {
    const printed = jest.spyOn(console, 'log').mockImplementation(() => {});
    const replaced = jest.replaceProperty(process, 'env', { KITH_URL: env.KITH_URL });
    await examine();
    expect(printed.mock.calls.join('\n')).toMatch(
      /FIX .*KITH_SECRET.*openssl.*\nFIX .*MONGODB_URI/,
    );
    expect(process.exitCode).toBe(1);
    process.exitCode = 0;
    replaced.restore();
    printed.mockRestore();
  });
});

test("Instructure's beta and test copies have endpoints of their own", () => {
  expect(endpointsOf('https://uni.beta.instructure.com', false)).toMatchObject({
    issuer: 'https://canvas.beta.instructure.com',
    keysUrl: 'https://sso.beta.canvaslms.com/api/lti/security/jwks',
  });
  expect(endpointsOf('https://canvas.uni.edu', false).authorizeUrl).toMatch(
    'https://sso.canvaslms.com/',
  );
});

test('health and readiness are public, and metrics need their token', async () => {
  const metricsToken = randomToken();
  const closed = request(stack.config.url);
  const open = request(createApp({ ...stack.config, metricsToken }, []));
  await closed.get('/healthz').expect(200);
  await closed.get('/readyz').expect(200);
  await closed.get('/metrics').auth('null', { type: 'bearer' }).expect(401);
  await open.get('/metrics').auth('guess', { type: 'bearer' }).expect(401);
  await open.get('/lti/register/a-secret-link');
  const { text } = await open.get('/metrics').auth(metricsToken, { type: 'bearer' }).expect(200);
  expect(text).toContain('route="/lti/register/:invitation"');
  expect(text).not.toContain('a-secret-link');
});

describe('an invitation', () => {
  const open = async (url) => pageOf(await fetch(url));

  test('works once, is not used up by a click or a failure, and pins the institution', async () => {
    const { sim, config } = stack;
    const link = await invite(config, `${sim.url}/courses/12`);
    expect((await open(link)).text).toContain('LTI Registration');
    const spoiled = sim.beginRegistration(link).replace(/registration_token(=|%3D)/g, '$&x');
    expect((await open(spoiled)).text).toMatch(/status 401.*same link/);

    expect((await open(sim.beginRegistration(link))).text).toContain(sim.ltiKey.clientId);
    expect((await open(sim.beginRegistration(link))).text).toMatch(/has been used/);
    expect(await listSchools()).toMatchObject([
      { guid: sim.guid, canvasUrl: sim.url, apiKey: null },
    ]);
    expect(sim.tool).toMatchObject({
      privacyLevel: 'name_only',
      custom: { user_id: '$Canvas.user.id' },
    });
  });

  test('asks only the Canvas that it names', async () => {
    const other = await stack.addCampus(unregistered);
    const page = await open(other.sim.beginRegistration(await invite(stack.config, stack.sim.url)));
    expect(page.text).toContain(`${stack.sim.url} answered with status 401`);
    expect(other.sim.tool).toBeNull();
    await expect(invite(stack.config, 'http://canvas.example.edu')).rejects.toThrow(
      /not an address/,
    );
  });

  test('leads the admin to the API key, which is kept only if Canvas accepts it', async () => {
    const { sim, cast } = stack;
    sim.tool!.on = true;
    expect((await stack.launch(cast.teacher)).landing.text).toMatch(/admin has one step left/);
    const admin = await stack.launch(cast.admin, { placement: 'account_navigation' });
    expect(admin.landing.text).toContain('url:GET|/api/v1/courses/:id');

    const save = (clientId, secret) => admin.post('/admin/api-key', { clientId, secret });
    expect((await save(sim.apiKey.clientId, 'mistyped')).text).toMatch(/does not accept/);
    expect((await save(sim.ltiKey.clientId, 'x')).text).toMatch(/id of the LTI key/);
    expect((await listSchools())[0]!.apiKey).toBeNull();
    const saved = await save(` ${sim.apiKey.clientId} `, `${sim.apiKey.secret}\n`);
    expect(saved.text).toContain('Canvas accepted');
    expect(saved.html).not.toContain(sim.apiKey.secret);
  });
});

test('a school is added by hand, examined, completed and removed on the command line', async () => {
  const { url, mongodbUri, secrets } = stack.config;
  const env = { ...process.env, KITH_URL: url, MONGODB_URI: mongodbUri, KITH_SECRET: secrets[0] };
  const kith = (line: string, input = '') =>
    new Promise<string>((resolve) => {
      const command = ['--import', 'tsx', 'server/cli/main.ts', ...line.split(' ')];
      execFile('node', command, { env }, (error, out, err) =>
        resolve(`${out}${err}exit ${error?.code ?? 0}`),
      ).stdin!.end(input);
    });
  const { sim, launch, cast } = await stack.addCampus(unregistered);

  const added = await kith(`platform add ${sim.url} --self-hosted --name Northfield`);
  const [, id] = /is school (\w+)/.exec(added)!;
  sim.installTool(await (await fetch(/JSON URL +(\S+)/.exec(added)![1]!)).json());
  const diagnosis = await kith('doctor');
  expect(diagnosis).toMatch(
    new RegExp(`FIX +LTI key.*set ${id} --client-id[^]*FIX +API key[^]*exit 1`),
  );
  expect(diagnosis.match(/FIX/g)).toHaveLength(2);

  const keys = `--client-id ${sim.ltiKey.clientId} --api-key-id ${sim.apiKey.clientId}`;
  expect(await kith(`platform set ${id} ${keys}`, `${sim.apiKey.secret}\n`)).toMatch(
    /Saved[^]*exit 0/,
  );
  const tab = await launch(cast.teacher);
  expect(tab.landing.document.querySelector('form[action="/connect"]')).not.toBeNull();

  expect(await kith(`platform remove ${id} --yes`)).toMatch(/Erased Northfield[^]*exit 0/);
  expect(await findSchool(id!)).toBeNull();
  expect((await tab.get('/connect')).status).toBe(401);
});
