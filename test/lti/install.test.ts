import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import mongoose from 'mongoose';
import request from 'supertest';
import { hasGrant } from '../../server/actions/connection/canvas-access.ts';
import { invite } from '../../server/actions/schools/invitations.ts';
import { examine } from '../../server/cli/doctor-work.ts';
import { doctorCommand } from '../../server/cli/doctor.ts';
import { platformCommand } from '../../server/cli/platform.ts';
import { startKith } from '../../server/cli/start.ts';
import { installByClientId } from '../../server/demo/simulator/lti/installs.ts';
import { endpointsOf } from '../../server/lti/endpoints.ts';
import { createApp } from '../../server/pages/app.ts';
import { findSchool, listSchools, updateSchool } from '../../server/store/schools.ts';
import { randomToken } from '../../server/store/secrets.ts';
import { readConfig } from '../../server/system/config.ts';
import { log } from '../../server/system/log.ts';
import { envFor, runCommand, spawnKith } from '../support/command.ts';
import { grantOnly } from '../support/grant.ts';
import { restoreBeforeEach } from '../support/restore.ts';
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
restoreBeforeEach(() => stack);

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
  const open = request(createApp({ ...stack.config, metricsToken }));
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
    const { sim, cast, config } = stack;
    await open(sim.beginRegistration(await invite(config, sim.url)));
    sim.tool!.on = true;
    installByClientId(sim);
    expect((await stack.launch(cast.teacher)).landing.text).toMatch(/admin has one step left/);
    const unpinned = await stack.launch(cast.admin, { placement: 'account_navigation' });
    const [, id, rootDeploymentId] = /set (\w+) --root-deployment (\S+)/.exec(
      unpinned.landing.text,
    )!;
    await updateSchool(id, { rootDeploymentId });
    const admin = await stack.launch(cast.admin, { placement: 'account_navigation' });
    expect(admin.landing.text).toContain('url:GET|/api/v1/courses/:id');

    sim.apiKey.redirectUris = [admin.landing.document.querySelector('#redirect-uri')!.textContent!];
    const save = (clientId, secret) => admin.post('/admin/api-key', { clientId, secret });
    expect((await save(sim.apiKey.clientId, 'mistyped')).text).toMatch(/does not accept/);
    expect((await save(sim.ltiKey.clientId, 'x')).text).toMatch(/id of the LTI key/);
    expect((await listSchools())[0]!.apiKey).toBeNull();
    const saved = await save(` ${sim.apiKey.clientId} `, `${sim.apiKey.secret}\n`);
    expect(saved.text).toContain('Canvas accepted');
    expect(saved.html).not.toContain(sim.apiKey.secret);
  });
});

describe('the command line', () => {
  function kith(line: string, more = {}) {
    const [name, ...words] = line.split(' ');
    const command = name === 'doctor' ? doctorCommand : platformCommand;
    return runCommand(envFor(stack.config, more), command, ...words);
  }

  async function addSchool() {
    const school = { name: 'Northfield', deploymentIds: [] };
    const campus = await stack.addCampus({ ...unregistered, school });
    return { campus, id: campus.school.id };
  }

  test('adds a school by hand, examines it and completes it', async () => {
    const { sim, launch, cast } = stack;
    const added = await kith(`platform add ${sim.url} --self-hosted --name Northfield`);
    const [, id] = /is school (\w+)/.exec(added)!;
    sim.installTool(await (await fetch(/JSON URL +(\S+)/.exec(added)![1]!)).json());
    const diagnosis = await kith('doctor');
    expect(diagnosis).toMatch(
      new RegExp(`FIX +LTI key.*set ${id} --client-id[^]*FIX +API key[^]*exit 1`),
    );
    expect(diagnosis.match(/FIX/g)).toHaveLength(2);

    const keys = ['--client-id', sim.ltiKey.clientId, '--api-key-id', sim.apiKey.clientId];
    const setting = spawnKith(envFor(stack.config), 'platform', 'set', id, ...keys);
    setting.child.stdin!.end(`${sim.apiKey.secret}\n`);
    expect(await setting).toMatchObject({
      stdout: expect.stringMatching(/Saved/),
      stderr: expect.stringMatching(/redirect URI/),
    });
    await expect(kith(`platform add ${sim.url}`)).rejects.toThrow(`is school ${id} already`);
    const tab = await launch(cast.teacher);
    expect(tab.landing.document.querySelector('form[action="/connect"]')).not.toBeNull();
  });

  test('lists a school and shows what its keys must hold, but never a secret', async () => {
    const { campus, id } = await addSchool();
    const { url, ltiKey, apiKey } = campus.sim;
    const [listed, shown] = [await kith('platform list'), await kith(`platform show ${id}`)];
    expect(listed).toMatch(
      new RegExp(`${id} +Northfield +${url} +${ltiKey.clientId} +${apiKey.clientId} +any`),
    );
    expect(listed + shown).not.toContain(apiKey.secret);
    await expect(kith('platform show nowhere')).rejects.toThrow(/no school "nowhere"/);

    apiKey.redirectUris = [/Redirect URI +(\S+\/oauth\S+)/.exec(shown)![1]];
    apiKey.scopes = shown.match(/url:\S+/g);
    await grantOnly(stack.config, campus, campus.cast.teacher);
    expect(await hasGrant(id, campus.cast.teacher)).toBe(true);
  });

  test('rotates the secret, and revokes a token under the new one', async () => {
    const [{ campus, id }] = [await addSchool(), await addSchool()];
    await grantOnly(stack.config, campus, campus.cast.teacher);
    await expect(kith('platform rotate-key')).rejects.toThrow(/KITH_OLD_SECRET is not set/);
    const KITH_SECRET = randomToken();
    await expect(kith('platform rotate-key', { KITH_SECRET })).rejects.toThrow(/KITH_OLD_SECRET/);
    const both = { KITH_SECRET, KITH_OLD_SECRET: stack.config.secrets[0] };
    expect(await kith('platform rotate-key', both)).toMatch(/schools 2, tokens 1/);

    const revoke = () => kith(`platform revoke ${id} ${campus.cast.teacher}`, { KITH_SECRET });
    expect(await revoke()).toMatch(/^Revoked/);
    expect(campus.sim.tokens).toMatchObject([{ revoked: true }]);
    await expect(revoke()).rejects.toThrow(/holds no token/);
  });

  test('a command and a start say so when the secret is not that of the database', async () => {
    await addSchool();
    const spies = [jest.spyOn(console, 'error'), jest.spyOn(log, 'error')];
    for (const spy of spies) spy.mockImplementation(() => {});
    const KITH_SECRET = randomToken();
    await kith('platform list', { KITH_SECRET, KITH_OLD_SECRET: stack.config.secrets[0] });
    await kith('platform list', { KITH_SECRET });
    const config = { ...stack.config, port: 0, secrets: [KITH_SECRET] as [string] };
    // The connection is the test's too.
    const kept = jest.spyOn(mongoose, 'disconnect').mockResolvedValue();
    await (await startKith(config, { web: false, worker: false })).close();
    const said = spies.map((spy) => [...spy.mock.calls]);
    for (const spy of [...spies, kept]) spy.mockRestore();
    const once = [[expect.stringContaining('KITH_SECRET is not the secret')]];
    expect(said).toEqual([once, once]);
  });

  test('removes a school, once told to', async () => {
    const { campus, id } = await addSchool();
    const tab = await campus.launch(campus.cast.teacher);
    expect((await tab.get('/connect')).status).toBe(200);
    await expect(kith(`platform remove ${id}`)).rejects.toThrow(/Add --yes/);
    expect(await kith(`platform remove ${id} --yes`)).toMatch(/Erased Northfield[^]*exit 0/);
    expect(await findSchool(id)).toBeNull();
    expect((await tab.get('/connect')).status).toBe(401);
  });
});
