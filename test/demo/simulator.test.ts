import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { createLocalJWKSet, jwtVerify } from 'jose';
import { HOUR } from '../../server/course/time.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { DEFAULT_BEHAVIOUR } from '../../server/demo/simulator/school.ts';
import { startSimulator } from '../../server/demo/simulator/simulator.ts';
import { addTopic, deleteEntry, post } from '../../server/demo/world/discussions.ts';
import { idsWithRole } from '../../server/demo/world/roster.ts';
import { pageOf, postForm } from '../support/tab.ts';

const world = generateWorld({
  now: Date.parse('2026-03-13T18:00:00Z'),
  students: 30,
  weeks: 3,
  everyFeature: true,
});
const { course, cast } = world;
const [studentId] = idsWithRole(course, 'student');
const STRING_IDS = 'application/json+canvas-string-ids';
let sim;

beforeAll(async () => {
  sim = await startSimulator({ world });
});
afterEach(() => {
  sim.behaviour = { ...DEFAULT_BEHAVIOUR };
  Object.assign(sim.apiKey, { scopes: null, allowIncludes: true });
});
afterAll(() => sim.stop());

function get(path, { accessToken } = sim.issueToken(cast.teacher), accept = STRING_IDS) {
  const url = path.startsWith('http') ? path : `${sim.url}/api/v1/courses/${course.id}${path}`;
  return fetch(url, { headers: { Authorization: `Bearer ${accessToken}`, Accept: accept } });
}

async function getAll(path, token?) {
  const response = await get(path, token);
  const next = /<([^>]+)>; rel="next"/.exec(response.headers.get('link'))?.[1];
  return [...(await response.json()), ...(next ? await getAll(next, token) : [])];
}

const titled = (title) => [...course.topics.values()].find((topic) => topic.title === title);

describe('REST', () => {
  test('long ids survive only with the string-ids header', async () => {
    const bare = await (await get('', undefined, 'application/json')).text();
    expect(bare).toContain(`"id":${course.id},`);
    expect(String(JSON.parse(bare).id)).not.toBe(course.id);
    expect((await (await get('')).json()).id).toBe(course.id);
  });

  test('numbered and bookmarked pages give every row once', async () => {
    const topics = await getAll('/discussion_topics?per_page=7');
    const listed = [...course.topics.values()].filter((each) => !each.group && !each.announcement);
    expect(topics.map(({ id }) => id).sort()).toEqual(listed.map(({ id }) => id).sort());

    const rows = await getAll('/enrollments?state[]=active&per_page=7');
    const active = [...course.enrolments.values()].flat().filter((row) => row.state === 'active');
    expect(rows.map(({ id }) => id).sort()).toEqual(active.map(({ id }) => id).sort());
    expect((await get('/enrollments?page=nonsense')).status).toBe(404);
  });

  test('a section-limited caller silently gets their own section', async () => {
    const rows = await getAll('/enrollments', sim.issueToken(cast.limitedTa));
    expect(new Set(rows.map((row) => row.course_section_id))).toEqual(
      new Set([course.sections[0].id]),
    );
  });

  test('a view is first unavailable, and then stale but for new entries', async () => {
    const topic = addTopic(course, 'Cached');
    const old = post(topic, { authorId: studentId, text: 'Old' });
    const view = () => get(`/discussion_topics/${topic.id}/view?include_new_entries=1`);
    expect((await view()).status).toBe(503);
    expect((await view()).status).toBe(200);

    sim.behaviour.staleViews = true;
    const added = post(topic, { authorId: studentId, parentId: old.id, text: 'New' });
    deleteEntry(topic, old.id);
    expect(await (await view()).json()).toMatchObject({
      view: [{ message: '<p>Old</p>' }],
      new_entries: [{ id: added.id, parent_id: old.id }],
    });

    sim.behaviour.staleViews = false;
    const [deleted] = (await (await view()).json()).view;
    expect(deleted).toMatchObject({ deleted: true, replies: [{ id: added.id }] });
    expect(deleted).not.toHaveProperty('user_id');
  });

  test('anonymous and post-first entries are withheld', async () => {
    expect((await get(`/discussion_topics/${titled('Names optional').id}/view`)).status).toBe(404);
    const { id } = addTopic(course, 'Post first', { postFirst: true });
    const refused = await get(`/discussion_topics/${id}/view`, sim.issueToken(studentId));
    expect([refused.status, await refused.text()]).toEqual([403, 'require_initial_post']);
  });

  test.each([403, 429])('too many requests at once get a %i', async (throttleStatus) => {
    Object.assign(sim.behaviour, { throttleStatus, latencyMs: 500 });
    const token = sim.issueToken(cast.teacher);
    const replies = await Promise.all(Array.from({ length: 20 }, () => get('', token)));
    const refused = replies.filter(({ status }) => status === throttleStatus);
    expect(refused.length).toBeGreaterThan(0);
    expect(replies.filter(({ ok }) => ok).length).toBeGreaterThan(10);
    expect(await refused[0].text()).toContain('(Rate Limit Exceeded)');
    expect(refused[0].headers.get('x-rate-limit-remaining')).toBe('0.0');
  });

  test('a scoped key refuses other routes, and may drop includes', async () => {
    Object.assign(sim.apiKey, { scopes: ['url:GET|/api/v1/courses/:id'], allowIncludes: false });
    const refused = await get('/sections');
    expect([refused.status, refused.headers.get('www-authenticate')]).toEqual([401, null]);
    expect(await (await get('?include[]=term')).json()).not.toHaveProperty('term');
    sim.apiKey.allowIncludes = true;
    expect(await (await get('?include[]=term')).json()).toHaveProperty('term');
  });
});

test('an OAuth code works once, a token for an hour, and a refresh kills the last', async () => {
  const redirect_uri = 'https://tool.example/back';
  sim.apiKey.redirectUris = [redirect_uri];
  const client = { client_id: sim.apiKey.clientId, client_secret: sim.apiKey.secret, redirect_uri };
  const granted = await postForm(
    { url: `${sim.url}/login/oauth2/auth`, fields: { ...client, response_type: 'code' } },
    { Cookie: sim.cookieFor(cast.teacher) },
  );
  const code = new URL(granted.headers.get('location')).searchParams.get('code');
  const ask = async (fields) =>
    (await postForm({ url: sim.tokenUrl, fields: { ...client, ...fields } })).json();
  const statusWith = async ({ access_token }) =>
    (await get('', { accessToken: access_token })).status;

  const first = await ask({ grant_type: 'authorization_code', code });
  expect(await statusWith(first)).toBe(200);
  expect((await ask({ grant_type: 'authorization_code', code })).error).toBe('invalid_grant');
  const second = await ask({ grant_type: 'refresh_token', refresh_token: first.refresh_token });
  expect([await statusWith(first), await statusWith(second)]).toEqual([401, 200]);
  world.clock.advance(HOUR);
  expect(await statusWith(second)).toBe(401);
});

test('a launch is signed with the published key, and can be redeemed once', async () => {
  const target = 'https://tool.example/launch';
  sim.installTool({
    title: 'Tool',
    description: '',
    oidc_initiation_url: 'https://tool.example/login',
    target_link_uri: target,
    public_jwk_url: 'https://tool.example/keys',
    custom_fields: { course: '$Canvas.course.id', real: '$Canvas.masqueradingUser.id' },
    extensions: [
      {
        platform: 'canvas.instructure.com',
        privacy_level: 'anonymous',
        settings: { placements: [{ placement: 'course_navigation' }] },
      },
    ],
  });
  const request = new URLSearchParams({
    ...sim.beginLaunch({ userId: cast.ta }).fields,
    ...{ redirect_uri: target, nonce: 'n', prompt: 'none', scope: 'openid' },
    ...{ response_mode: 'form_post', response_type: 'id_token' },
  });
  const keys = createLocalJWKSet(await (await fetch(sim.jwksUrl)).json());
  const { payload } = await jwtVerify((await sim.authorize(request)).fields.id_token, keys);

  expect(payload).not.toHaveProperty('name');
  expect(payload['https://purl.imsglobal.org/spec/lti/claim/custom']).toEqual({
    course: course.id,
    real: '$Canvas.masqueradingUser.id',
  });
  expect((await sim.authorize(request)).fields.error).toBe('launch_no_longer_valid');
});

test('the shell posts a reply as text, lands on it, and keeps students out of drafts', async () => {
  const headers = { Cookie: sim.cookieFor(studentId) };
  const urlOf = ({ id }) => `${sim.url}/courses/${course.id}/discussion_topics/${id}`;
  const fields = { text: '<b>Hello</b>' };
  const posted = await postForm({ url: urlOf(titled('Introduce yourself')), fields }, headers);
  const landed = await pageOf(await fetch(sim.url + posted.headers.get('location'), { headers }));
  expect(landed.document.querySelector('.highlighted').textContent).toContain(fields.text);

  expect((await fetch(urlOf(titled('A draft')), { headers })).status).toBe(403);
  const closed = urlOf(titled('Closed for comments'));
  expect((await postForm({ url: closed, fields }, headers)).status).toBe(403);
});
