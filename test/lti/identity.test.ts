import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { revokeGrant } from '../../server/actions/connection/canvas-access.ts';
import { exportFile } from '../../server/actions/records/export.ts';
import { essentialScopes, missingScopes, scopesFor } from '../../server/canvas/scopes.ts';
import { enrol } from '../../server/demo/world/roster.ts';
import { addCourse, addUser, userOf } from '../../server/demo/world/world.ts';
import { listAudit } from '../../server/store/audit.ts';
import { markErased } from '../../server/store/entered/erasures.ts';
import { listGoalNotes, saveGoalNote } from '../../server/store/entered/goal-notes.ts';
import { findGrant } from '../../server/store/grants.ts';
import { findSchool, updateSchool } from '../../server/store/schools.ts';
import { resumeSession } from '../../server/store/sessions.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { ROUTES } from '../support/routes.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import { pageOf, postForm, tabOf } from '../support/tab.ts';

const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
const NOTE = 'I want to become a lighthouse keeper.';

let stack: Stack;
beforeAll(async () => {
  stack = await startStack({
    sample: { students: 10, weeks: 2, coursework: false, groupSize: 0 },
    school: { deploymentIds: [] },
  });
  await stack.connect();
});

afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

function join(role, course = stack.course) {
  const { id } = addUser(stack.world, `Newcomer ${stack.world.users.size}`);
  enrol(course, id, role);
  return id;
}

function newCourse() {
  const course = addCourse(stack.world, 'Another course');
  return { course, teacher: join('teacher', course), where: { courseId: course.id } };
}

const lookUps = () => stack.sim.counters.requests.filter((each) => /user_id/.test(each));
const identitiesOf = (studentId) =>
  mongoose.connection.collection('identities').countDocuments({ studentId });

describe("a launch's user id", () => {
  test("opens nothing of a classmate's, and the attempt is audited", async () => {
    const [owner, other] = stack.ordinaryIds;
    const { key } = await stack.stored();
    const form = { formKey: 'k', replacesId: null, text: NOTE };
    await saveGoalNote({ courseKey: key, studentId: owner }, form, Date.now());
    expect((await stack.launch(owner)).landing.text).toContain(NOTE);

    const tab = await stack.launch(other, { custom: { user_id: owner } });
    expect([tab.token, tab.landing.text]).toEqual([null, expect.stringMatching(/is not yours/)]);
    expect(await listGoalNotes(key, owner)).toHaveLength(1);
    expect(await listAudit(stack.school.id, { userId: other })).toMatchObject([
      { action: 'false-id', actorId: other, subjectId: owner },
    ]);
  });

  test("gives a section-limited TA no colleague's view, even under that colleague's name", async () => {
    const { cast, world } = stack;
    const { token, landing } = await stack.launch(cast.limitedTa, {
      custom: { user_id: cast.ta, section_restricted: 'false' },
      claims: { name: userOf(world, cast.ta).name },
    });
    expect([token, landing.text]).toEqual([null, expect.stringMatching(/is not yours/)]);
  });

  test('needs no Canvas once the roster or a launch has confirmed it', async () => {
    const late = join('student');
    await stack.launch(late);
    await stack.settled();
    stack.sim.resetCounters();
    stack.sim.behaviour.fault = ({ path }) => (/enrollments|users/.test(path) ? '5xx' : null);
    for (const id of [late, stack.ordinaryIds[2]])
      expect((await stack.launch(id)).token).toBeTruthy();
    expect(lookUps()).toEqual([]);
  });

  test('is confirmed by a grant alone, such as 0.1.0 stored', async () => {
    const { teacher } = stack.cast;
    await mongoose.connection.collection('identities').deleteMany({ studentId: teacher });
    stack.sim.resetCounters();
    expect((await (await stack.launch(teacher)).get('/this-week')).status).toBe(200);
    expect(lookUps()).toEqual([]);
  });

  test('is confirmed for a whole class of newcomers in a few requests', async () => {
    const hall = Array.from({ length: 30 }, () => join('student'));
    stack.sim.resetCounters();
    stack.sim.behaviour.latencyMs = 200;
    const tabs = await Promise.all(hall.map((id) => stack.launch(id)));
    stack.sim.behaviour.latencyMs = 0;
    expect(tabs.filter(({ token }) => token)).toHaveLength(30);
    expect(lookUps().length).toBeLessThan(15);
  });

  test('is confirmed under "Act as user" as the person acted for', async () => {
    const [id, realUserId] = [join('student'), stack.cast.admin];
    const edited = { realUserId, custom: { user_id: stack.ordinaryIds[0] } };
    expect((await stack.launch(id, edited)).token).toBeNull();
    expect((await stack.launch(id, { realUserId })).token).toBeTruthy();
  });

  test("is in the student's export, and is not kept for an erased one", async () => {
    const [id, erased] = [stack.ordinaryIds[3], join('student')];
    await stack.launch(id);
    const file = await exportFile({ schoolId: stack.school.id, studentId: id }, null);
    expect(file.toString()).toContain(userOf(stack.world, id).ltiIds.subject);

    await markErased(stack.school.id, erased);
    await stack.launch(erased);
    await stack.sync();
    expect([await identitiesOf(id), await identitiesOf(erased)]).toEqual([1, 0]);
  });
});

describe('before Canvas can be asked', () => {
  test('a student waits, Student View works, and a teacher can only connect', async () => {
    const { course, teacher, where } = newCourse();
    const student = join('student', course);
    const waiting = await stack.launch(student, where);
    expect([waiting.token, waiting.landing.text]).toEqual([
      null,
      expect.stringMatching(/yet to connect/),
    ]);
    expect((await stack.launch(join('test-student', course), where)).token).toBeTruthy();

    const tab = await stack.launch(teacher, where);
    for (const { method, path, audience } of ROUTES) {
      if (audience !== 'staff' || path === '/connect') continue;
      const { status } = await tab[method](path.replace(/:\w+/g, student));
      expect([method, path, status]).toEqual([method, path, 403]);
    }
    await stack.connect({ userId: teacher, ...where });
    expect((await stack.launch(student, where)).token).toBeTruthy();
  });

  test("an edited id borrows no colleague's token, nor their consent", async () => {
    const { course, where } = newCourse();
    const { teacher } = stack.cast;
    enrol(course, teacher, 'teacher');
    const grantor = { schoolId: stack.school.id, userId: teacher };
    const before = await findGrant(grantor);
    const tab = await stack.launch(join('ta', course), { ...where, custom: { user_id: teacher } });
    const { landing, token } = await stack.consent(await tab.post('/connect'), teacher);
    expect([token, landing.text]).toEqual([null, expect.stringMatching(/is not yours/)]);
    expect((await stack.stored(course.id)).connection).toBeNull();
    expect(await findGrant(grantor)).toEqual(before);
  });

  test('a newcomer waits while the token fails, and staff can vouch with their own', async () => {
    const { course, teacher, where } = newCourse();
    await stack.connect({ userId: teacher, ...where });
    await revokeGrant(stack.config, stack.school.id, teacher);
    // Or a launch's sync would find the connection dead first.
    await mongoose.connection
      .collection('courses')
      .updateOne({ canvasId: course.id }, { $set: { 'work.restedAt': Date.now() + 60_000 } });
    const { landing } = await stack.launch(join('student', course), where);
    expect(landing.text).toMatch(/Try again in a few minutes/);

    const ta = join('ta', course);
    const tab = await stack.launch(ta, where);
    expect((await tab.get('/this-week')).status).toBe(403);
    const { token } = await stack.consent(await tab.post('/connect'), ta);
    expect(await resumeSession(token)).toMatchObject({ userId: ta, unconfirmed: false });
  });

  test('an edited course id connects nothing, and locks nobody out', async () => {
    const { course, where } = newCourse();
    const { teacher } = stack.cast;
    enrol(course, teacher, 'teacher');
    const edited = { ...where, custom: { course_id: stack.course.id } };
    expect((await (await stack.launch(teacher, edited)).post('/connect')).text).toMatch(
      /custom fields/,
    );
    expect((await stack.stored(course.id)).connection).toBeNull();

    const second = newCourse();
    await stack.launch(second.teacher, { ...second.where, custom: { course_id: '987654' } });
    await stack.connect({ userId: second.teacher, ...second.where });
  });
});

test('an API key made for 0.1.0 gets a list of what to add, and works meanwhile', async () => {
  const { sim, school, config } = stack;
  sim.apiKey.scopes = essentialScopes(school.switches);
  const missing = missingScopes(sim.apiKey.scopes, school.switches);
  const { course, teacher, where } = newCourse();
  const relay = await (await stack.launch(teacher, where)).post('/connect');
  const { landing } = await stack.consent(relay, teacher);
  const listed = ({ document }) => [...document.querySelectorAll('li')].map((li) => li.textContent);
  expect(missing.join()).toMatch(/users.*entry_list.*peer_reviews/);
  expect(listed(landing)).toEqual(missing);

  const url = landing.document.querySelector('a.primary').getAttribute('href');
  const granted = await postForm({ url, fields: {} }, { Cookie: sim.cookieFor(teacher) });
  const tab = tabOf(config.url, await pageOf(await fetch(granted.headers.get('location'))));
  await stack.settled(course.id);
  expect(listed(await tab.get('/connect'))).toEqual(missing);
  const [student, other] = [join('student', course), join('student', course)];
  expect((await stack.launch(student, { ...where, custom: { user_id: other } })).token).toBeNull();
  expect((await stack.launch(student, where)).token).toBeTruthy();

  sim.apiKey.scopes = scopesFor(school.switches);
  await stack.consent(await tab.post('/connect'), teacher);
  await stack.settled(course.id);
  expect(listed(await tab.get('/connect'))).toEqual([]);
});

test("a session has Canvas's locale", async () => {
  const localeOf = async (locale) =>
    (await resumeSession((await stack.launch(stack.cast.teacher, { claims: { locale } })).token))
      .locale;
  expect([await localeOf('fr-CA'), await localeOf('<b>')]).toEqual(['fr-CA', null]);
});

describe('the admin page', () => {
  const placement = 'account_navigation';
  const open = async (userId, more = {}) => stack.launch(userId, { placement, ...more });
  const inSubAccount = () => ({
    claims: { [`${LTI}context`]: { id: 'arts', title: stack.world.name, type: ['Account'] } },
  });

  /** A launch from an install that a sub-account's admin made, and so can edit. */
  async function fromOwnInstall() {
    const { ltiKey } = stack.sim;
    const root = ltiKey.deploymentId;
    ltiKey.deploymentId = '7:arts';
    const { id } = addUser(stack.world, 'Sam Arts', { admin: 'sub-account' });
    return open(id, inSubAccount()).finally(() => (ltiKey.deploymentId = root));
  }

  test('needs the permission, which a help desk lacks', async () => {
    const { id } = addUser(stack.world, 'Hal Desk', { admin: 'help-desk' });
    const { token, landing } = await open(id);
    expect([token, landing.text]).toEqual([null, expect.stringMatching(/Developer Keys - manage/)]);
    const custom = { admin_permissions: 'manage_developer_keys' };
    expect((await open(stack.cast.teacher, { custom })).token).toBeNull();
    expect((await open(stack.cast.admin)).token).toBeTruthy();
  });

  test("opens in no sub-account, from its own install or the root's", async () => {
    expect((await fromOwnInstall()).token).toBeNull();
    expect((await open(stack.cast.admin, inSubAccount())).landing.text).toMatch(/sub-account/);
  });

  test('is pinned by no launch, and tells an install made with 0.1.0 both its steps', async () => {
    const { school, sim, cast } = stack;
    await updateSchool(school.id, { rootDeploymentId: null });
    expect((await fromOwnInstall()).token).toBeNull();
    const { token, landing } = await open(cast.admin, { custom: { admin_permissions: undefined } });
    expect([token, (await findSchool(school.id)).rootDeploymentId]).toEqual([null, null]);
    expect(landing.text).toContain('admin_permissions=$Canvas.membership.permissions<manage_dev');
    expect(landing.text).toContain(`set ${school.id} --root-deployment ${sim.ltiKey.deploymentId}`);

    await updateSchool(school.id, { rootDeploymentId: sim.ltiKey.deploymentId });
    expect((await open(cast.admin)).token).toBeTruthy();
  });
});
