import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { createLocalJWKSet, jwtVerify } from 'jose';
import mongoose from 'mongoose';
import request from 'supertest';
import { enrol } from '../../server/demo/world/roster.ts';
import { addUser } from '../../server/demo/world/world.ts';
import { deepLinkResponse } from '../../server/lti/deep-linking.ts';
import { providerFor } from '../../server/lti/provider.ts';
import { limitPeople } from '../../server/pages/shell/limits.ts';
import { listAudit } from '../../server/store/audit.ts';
import { findSchool, updateSchool } from '../../server/store/schools.ts';
import { fingerprint } from '../../server/store/secrets.ts';
import { resumeSession } from '../../server/store/sessions.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import { logIn, pageOf, postForm } from '../support/tab.ts';

const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
const LIS = 'http://purl.imsglobal.org/vocab/lis/v2/';
const HOUR = 3_600_000;
const SAMPLE = { students: 8, weeks: 2, coursework: false };

let stack: Stack;
beforeAll(async () => {
  stack = await startStack({ sample: SAMPLE, school: { deploymentIds: [] } });
  await stack.connect();
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const kith = () => request(stack.config.url);
const teacherForm = (more = {}) => logIn(stack.sim, { userId: stack.cast.teacher, ...more });
const send = async (form, headers: object = { Cookie: form.cookie }) =>
  pageOf(await postForm(form, headers));
const sessionOf = async (userId, more = {}) =>
  resumeSession((await stack.launch(userId, more)).token!);

function expectRefused(page, words, status = 400) {
  expect(page.text).toMatch(words);
  expect(page.status).toBe(status);
  expect(page.document.querySelector('h1')).not.toBeNull();
  expect(page.html).not.toContain('kith-session');
}

describe('a launch is refused with a clear page', () => {
  const secondsAgo = (seconds) => Math.floor(Date.now() / 1000) - seconds;

  test.each([
    ['expired', { claims: { exp: secondsAgo(5) } }, /has expired/],
    ['issued long ago', { claims: { iat: secondsAgo(3000) } }, /has expired/],
    ['no expiry', { claims: { exp: undefined } }, /incomplete/],
    ['wrong signature', { wrongSignature: true }, /signature/],
    ['wrong nonce', { claims: { nonce: 'another' } }, /does not answer the login/],
    ['wrong issuer', { claims: { iss: 'https://canvas.beta.instructure.com' } }, /issuer/],
    ['wrong client', { claims: { aud: '42', azp: '42' } }, /another developer key/],
    [
      'made for another client',
      { claims: { aud: ['42', '10000000000001'], azp: '42' } },
      /developer key/,
    ],
    [
      'wrong deployment',
      { claims: { [`${LTI}deployment_id`]: '9:other' } },
      /deployment id is 9:other/,
    ],
    [
      'another institution',
      { claims: { [`${LTI}tool_platform`]: { guid: 'x' } } },
      /another Canvas/,
    ],
    ['LTI 1.1', { claims: { [`${LTI}version`]: '1.1' } }, /incomplete/],
    ['an unknown message', { claims: { [`${LTI}message_type`]: 'LtiOther' } }, /incomplete/],
    ['no resource link', { claims: { [`${LTI}resource_link`]: {} } }, /incomplete/],
    ['no target', { claims: { [`${LTI}target_link_uri`]: undefined } }, /incomplete/],
    ['no deployment', { claims: { [`${LTI}deployment_id`]: undefined } }, /deployment/],
    ['no roles', { claims: { [`${LTI}roles`]: undefined } }, /incomplete/],
    ['no time of issue', { claims: { iat: undefined } }, /incomplete/],
    ['a visitor to a public course', { claims: { sub: undefined } }, /logged in/],
    ['no custom fields', { claims: { [`${LTI}custom`]: undefined } }, /custom fields/],
    ['an edited course id', { custom: { course_id: '987654' } }, /custom fields/],
    ['no field for "Act as user"', { custom: { real_user_id: undefined } }, /custom fields/],
    ['that field emptied', { custom: { real_user_id: '' } }, /custom fields/],
    ['a group', { claims: { [`${LTI}context`]: { id: 'g', type: ['Group'] } } }, /group/],
  ])('%s', async (_name, change, words) => {
    expectRefused((await stack.launch(stack.cast.teacher, change)).landing, words);
  });

  test('replayed, even at the same moment', async () => {
    const form = await teacherForm();
    const pages = await Promise.all(Array.from({ length: 8 }, () => send(form)));
    expect(pages.filter(({ status }) => status === 200)).toHaveLength(1);
    expectRefused(await send(form), /used already/);
  });

  test('an old token under a new login', async () => {
    const [old, fresh] = [await teacherForm(), await teacherForm()];
    fresh.fields.id_token = old.fields.id_token;
    expectRefused(await send(fresh), /does not answer the login/);
  });

  test.each(['a;b', '', 'x'.repeat(5000), '{"$ne":1}'])('malformed state %#', async (state) => {
    const form = await teacherForm();
    expectRefused(await send({ ...form, fields: { ...form.fields, state } }), /incomplete/);
  });

  test.each(['garbage', 'a.b.c', 'e30.e30.'])('malformed token %s', async (id_token) => {
    const form = await teacherForm();
    const page = await send({ ...form, fields: { ...form.fields, id_token } });
    expectRefused(page, /incomplete/);
  });

  test.each(['none', 'HS256'])('signed with %s', async (alg) => {
    const form = await teacherForm();
    const [header, ...rest] = form.fields.id_token.split('.');
    const changed = { ...JSON.parse(Buffer.from(header, 'base64url').toString()), alg };
    const id_token = [Buffer.from(JSON.stringify(changed)).toString('base64url'), ...rest].join(
      '.',
    );
    expectRefused(await send({ ...form, fields: { ...form.fields, id_token } }), /signature/);
  });

  test('a JSON body, an oversized body and an error from Canvas', async () => {
    await kith()
      .post('/lti/launch')
      .send({ state: { a: 1 } })
      .expect(415, /ordinary web forms/);
    await kith()
      .post(`/lti/${stack.school.id}/login`)
      .send({ iss: { $ne: 1 } })
      .expect(415);
    await kith()
      .post('/lti/launch')
      .type('form')
      .send({ id_token: 'x'.repeat(70_000) })
      .expect(413);
    await kith()
      .post('/lti/launch')
      .type('form')
      .send({ error: 'login_required' })
      .expect(400, /logged in/);
    await kith()
      .get('/lti/%E0%A4/keys')
      .expect(400, /could not read/);
    await kith().get('/healthz').expect(200);
  });

  test('a login for an unknown school or client', async () => {
    const { url, fields } = stack.sim.beginLaunch({ userId: stack.cast.teacher });
    expectRefused(await send({ url, fields: { ...fields, client_id: '42' } }, {}), /developer key/);
    expectRefused(
      await send({ url: url.replace(stack.school.id, 'none'), fields }, {}),
      /not registered/,
    );
  });
});

describe('the browser that began the login', () => {
  test('shows its proof from platform storage when it has no cookie, but only from our own page', async () => {
    const form = await teacherForm();
    const asking = await send(form, {});
    const proof = form.cookie.split('=')[1]!;
    expect(asking.document.querySelector('#relay[data-storage] [name=proof]')).not.toBeNull();
    expect(asking.html).not.toContain(proof);

    const proven = { ...form, fields: { ...form.fields, proof } };
    expectRefused(await send(proven, { Origin: stack.sim.url }), /began in this browser/);
    expect((await send(proven, { Origin: stack.config.url })).status).toBe(200);
  });

  test('shares its key in platform storage with no other launch', async () => {
    const keyOf = async () => {
      const { document } = await pageOf(
        await postForm(stack.sim.beginLaunch({ userId: stack.cast.teacher })),
      );
      return JSON.parse(document.querySelector('#relay')!.getAttribute('data-storage')!).key;
    };
    expect(new Set(await Promise.all(Array.from({ length: 65 }, keyOf))).size).toBe(65);
  });

  test('is refused when the storage is empty', async () => {
    const form = await teacherForm();
    const empty = { ...form, fields: { ...form.fields, proof: '' } };
    expectRefused(await send(empty, { Origin: stack.config.url }), /began in this browser/);
  });

  test('needs its cookie in a phone app, which has no storage', async () => {
    expect((await send(await teacherForm({ phoneApp: true }))).status).toBe(200);
    expectRefused(await send(await teacherForm({ phoneApp: true }), {}), /Allow cookies/);
  });
});

test('a new install by client id just works, unless the school lists its deployments', async () => {
  const { sim, school, cast } = stack;
  const known = sim.ltiKey.deploymentId;
  sim.ltiKey.deploymentId = '77:installed-in-one-course';
  expect((await stack.launch(cast.teacher)).token).not.toBeNull();

  await updateSchool(school.id, { deploymentIds: [known] });
  expectRefused((await stack.launch(cast.teacher)).landing, /deployment/);
  sim.ltiKey.deploymentId = known;
  expect((await stack.launch(cast.teacher)).token).not.toBeNull();
});

test("a school's guid is pinned only by a launch from its own host", async () => {
  const { launch, cast, school, sim } = await stack.addCampus({ sample: SAMPLE });
  const elsewhere = { [`${LTI}launch_presentation`]: { return_url: 'https://other.example.edu/' } };
  expectRefused((await launch(cast.teacher, { claims: elsewhere })).landing, /first launch/);
  await launch(cast.teacher);
  expect((await findSchool(school.id))!.guid).toBe(sim.guid);

  const { landing } = await launch(cast.teacher, { claims: elsewhere });
  const policy = landing.headers.get('content-security-policy');
  expect(policy).toContain(`frame-ancestors ${sim.url} https://other.example.edu`);
  expect(policy).not.toContain('unsafe');
});

describe('roles', () => {
  const withRoles = (...roles) => ({
    claims: { [`${LTI}roles`]: roles.map((role) => LIS + role) },
  });
  function personWith(...roles) {
    const { id } = addUser(stack.world, 'Robin Two-Hats');
    for (const role of roles) enrol(stack.course, id, role);
    return id;
  }

  test('open the pages decided for each', async () => {
    const { cast, ordinaryIds } = stack;
    const whole = { audience: 'staff', sectionLimit: null, readOnly: false };
    expect(await sessionOf(cast.teacher)).toMatchObject({ ...whole, role: 'teacher' });
    expect(await sessionOf(cast.ta)).toMatchObject({ ...whole, role: 'ta' });
    expect((await sessionOf(cast.limitedTa))!.sectionLimit).toHaveLength(1);
    expect(await sessionOf(ordinaryIds[0])).toMatchObject({ audience: 'student', readOnly: false });
    expect(await sessionOf(cast.testStudent, { realUserId: cast.teacher })).toMatchObject({
      audience: 'student',
      role: 'test-student',
      readOnly: true,
      realUserId: null,
    });
    const asAStudent = { custom: { user_id: ordinaryIds[0] } };
    expect((await sessionOf(cast.testStudent, asAStudent))!.userId).not.toBe(ordinaryIds[0]);
    expect(await sessionOf(personWith('ta', 'student'))).toMatchObject({ audience: 'student' });
    expect(await sessionOf(personWith('teacher', 'student'))).toMatchObject({ audience: 'staff' });
    const editing = { placement: 'editor_button' };
    expect(await sessionOf(cast.designer)).toMatchObject({ audience: 'designer' });
    expect(await sessionOf(cast.designer, editing)).toMatchObject({ audience: 'editor' });
    expectRefused((await stack.launch(ordinaryIds[0]!, editing)).landing, /Only staff/, 403);
  });

  test('are named to those who are turned away', async () => {
    const { cast, launch } = stack;
    expectRefused((await launch(cast.observer)).landing, /for you: observer/, 403);
    expectRefused((await launch(cast.admin)).landing, /account's navigation.*for you: admin/, 403);
    const teachesElsewhere = withRoles('institution/person#Instructor');
    expectRefused(
      (await launch(cast.teacher, teachesElsewhere)).landing,
      /none in this course/,
      403,
    );
  });

  test('a section limit stands when Canvas leaves it in doubt', async () => {
    const unsaid = { section_restricted: '$Canvas.course.sectionRestricted' };
    const limitOf = async (userId, custom = {}) =>
      (await sessionOf(userId, { custom }))!.sectionLimit;
    expect(await limitOf(stack.cast.ta, { ...unsaid, section_ids: '4,5' })).toEqual(['4', '5']);
    expect(await limitOf(stack.cast.ta, { ...unsaid, section_ids: undefined })).toEqual([]);
    expect(await limitOf(personWith('teacher', 'observer'))).not.toBeNull();
  });

  test('"Act as user" is read-only and audited', async () => {
    const { cast, school } = stack;
    expect(await sessionOf(cast.teacher, { realUserId: cast.admin })).toMatchObject({
      readOnly: true,
    });
    expect(await listAudit(school.id, { userId: cast.admin })).toMatchObject([
      { action: 'act-as-user', actorId: cast.admin, subjectId: cast.teacher },
    ]);
  });
});

describe('a session', () => {
  const sessions = () => mongoose.connection.collection<{ _id: string }>('sessions');
  const stored = (tab) =>
    sessions().findOne({ _id: fingerprint(tab.token) }) as Promise<Record<string, Date>>;
  const age = (tab, startedAgo, left) =>
    sessions().updateOne(
      { _id: fingerprint(tab.token) },
      {
        $set: {
          startedAt: new Date(Date.now() - startedAgo),
          expiresAt: new Date(Date.now() + left),
        },
      },
    );

  test('is in no address, cookie or database row, and its page is never cached', async () => {
    const tab = await stack.launch(stack.cast.teacher);
    expect(tab.landing.html.split(tab.token!)).toHaveLength(2);
    expect(JSON.stringify([...tab.landing.headers, await stored(tab)])).not.toContain(tab.token);
    expect(tab.landing.headers.get('cache-control')).toBe('no-store');
    await kith().get('/connect').query({ 'Kith-Session': tab.token }).expect(401);
  });

  test('is renewed by use, up to twelve hours, and then ends', async () => {
    const tab = await stack.launch(stack.cast.teacher);
    const hoursLeft = async () => (+(await stored(tab)).expiresAt! - Date.now()) / HOUR;
    await age(tab, 3 * HOUR, 0.1 * HOUR);
    await tab.get('/connect');
    expect(await hoursLeft()).toBeCloseTo(2, 1);
    await age(tab, 11.5 * HOUR, 0.1 * HOUR);
    await tab.get('/connect');
    expect(await hoursLeft()).toBeCloseTo(0.5, 1);
    await age(tab, 12 * HOUR, -1);
    expectRefused(await tab.get('/connect'), /session has ended/, 401);
  });

  test('takes no form over a megabyte, and no more than 1,200 requests a minute', async () => {
    const tab = await stack.launch(stack.cast.limitedTa);
    expect((await tab.post('/connect', { text: 'x'.repeat(1_100_000) })).status).toBe(413);
    expect((await tab.get('/connect')).headers.get('x-ratelimit-limit')).toBe('1200');

    const [limit, session] = [limitPeople(), (await resumeSession(tab.token!))!];
    async function ask(userId) {
      const response = {
        setHeader() {},
        locals: { visitor: { session: { ...session, subject: userId } } },
      } as never;
      return new Promise((next) => limit({} as never, response, next));
    }
    for (let sent = 0; sent < 1200; sent++) expect(await ask('1')).toBeUndefined();
    expect(await ask('1')).toMatchObject({ status: 429 });
    expect(await ask('2')).toBeUndefined();
  });
});

test('a class launching at once from one address uses little of its allowance', async () => {
  const allowance = async () => Number((await kith().get('/')).headers['x-ratelimit-remaining']);
  const hall = Array.from({ length: 40 }, (_, seat) => addUser(stack.world, `Seat ${seat}`).id);
  for (const id of hall) enrol(stack.course, id, 'student');
  const tabs = await Promise.all(hall.map((id) => stack.launch(id)));
  expect(new Set(tabs.map(({ landing }) => landing.status))).toEqual(new Set([200]));
  expect(new Set(tabs.map(({ token }) => token)).size).toBe(hall.length);
  expect(await allowance()).toBeGreaterThan(19_000);
});

test("a deep-linking response verifies against the school's published keys", async () => {
  const { config, school, sim, cast } = stack;
  const { deepLink } = (await sessionOf(cast.teacher, { placement: 'editor_button' }))!;
  const asked = { ...deepLink!, data: 'opaque' };
  const { url, fields } = await deepLinkResponse(config, school, asked, {
    title: 'Join in',
    height: 500,
  });
  const keys = (await kith().get(`/lti/${school.id}/keys`).expect(200)).body;
  const expected = { issuer: school.clientId!, audience: school.issuer };
  const { payload } = await jwtVerify(fields.JWT!, createLocalJWKSet(keys), expected);
  expect(url).toContain(sim.url);
  expect(keys.keys[0]).not.toHaveProperty('d');
  expect(payload['https://purl.imsglobal.org/spec/lti-dl/claim/data']).toBe('opaque');
  expect(payload['https://purl.imsglobal.org/spec/lti-dl/claim/content_items']).toMatchObject([
    { type: 'ltiResourceLink', title: 'Join in', url: `${config.url}/lti/launch` },
  ]);
});

test("ltijs is used through its Provider, whose registry holds one school's Canvas", async () => {
  const { config, school, sim } = stack;
  const provider = providerFor(config, school);
  const platform = await provider.getPlatform(sim.issuer, sim.ltiKey.clientId);
  expect(await platform.platformJSON()).toMatchObject({
    authenticationEndpoint: sim.authorizeUrl,
    authConfig: { method: 'JWK_SET', key: sim.jwksUrl },
    publicKey: school.signingKey.publicKey,
    active: true,
  });
  expect(await provider.getPlatform(sim.issuer, '42')).toBe(false);
  for (const file of readdirSync('server/lti'))
    expect(readFileSync(`server/lti/${file}`, 'utf8')).not.toContain('ltijs/');

  const withBody = kith()
    .get(`/lti/${school.id}/keys/?ltik=x`)
    .send({ state: { a: 1 } });
  expect((await withBody).body.keys).toMatchObject([{ kid: school.signingKey.id }]);
});
