import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { addSampleCourse } from '../../server/demo/sample/generate.ts';
import { enrol, idsWithRole } from '../../server/demo/world/roster.ts';
import { addUser, userOf } from '../../server/demo/world/world.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { APP_ROUTES } from '../support/routes.ts';
import { startStack } from '../support/stack.ts';
import type { Campus, Stack } from '../support/stack.ts';
import { postForm, logIn, pageOf, tabOf } from '../support/tab.ts';
import type { Tab } from '../support/tab.ts';

const sample = { students: 10, weeks: 3, coursework: false, groupSize: 0 };
const MARK = 'Zyzzyva';

let stack: Stack;
let twin: Campus;
let otherCourse;
let studentId: string;
let courseKey: string;

// Every name and post of the first course carries a mark that no outsider may ever see.
beforeAll(async () => {
  stack = await startStack({ sample });
  twin = await stack.addCampus({ sample });
  otherCourse = addSampleCourse(stack.world, { ...sample, seed: 2 });
  studentId = stack.ordinaryIds[0]!;
  const { course, world } = stack;
  for (const id of idsWithRole(course, 'student')) userOf(world, id).name += ` ${MARK}`;
  for (const topic of course.topics.values()) topic.title += ` ${MARK}`;
  course.name += ` ${MARK}`;
  await stack.connect();
  courseKey = (await stack.stored()).key;
  await twin.connect();
  await stack.connect({ userId: otherCourse.cast.teacher, courseId: otherCourse.course.id });
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const nameOf = ({ method, path }) => `${method} ${path}`;

// Whose each route is, by its address alone. The guards' own account of that is never read here.
const OWNERS = { student: 'student', admin: 'admin', designer: 'designer', 'deep-link': 'editor' };
const WHOLE_COURSE = /^\/(settings|paths|discussions\/(requirements|:discussion\/requirement))\b/;
const BEFORE_ANY_SESSION = [
  'get /healthz',
  'get /htmx.min.js',
  'get /lti/:schoolId/config.json',
  'get /lti/:schoolId/keys',
  'get /lti/:schoolId/login',
  'get /lti/register/:invitation',
  'get /metrics',
  'get /oauth/callback',
  'get /readyz',
  'post /lti/:schoolId/login',
  'post /lti/launch',
];
const ROUTES = APP_ROUTES.filter((route) => !BEFORE_ANY_SESSION.includes(nameOf(route))).map(
  ({ method, path }) => ({
    method,
    path,
    audience: OWNERS[path.split(/[/.]/)[1]!] ?? 'staff',
    wholeCourse: WHOLE_COURSE.test(path),
  }),
);

/** Asks for a route about one student of the first course, in every way that it might be named. */
async function visit(tab: Tab, { method, path }) {
  const about = { student: studentId, studentId, course: stack.course.id, courseKey };
  const url = `${path.replace(/:\w+/g, studentId)}?${new URLSearchParams(about)}`;
  return method === 'get' ? tab.get(url) : tab.post(url, about);
}

/** Opening a page may add to these: Canvas's answers, and a report until it has been collected. */
const PASSING = ['sessions', 'confirmations', 'studyReports'];

/** All else that is stored about the first course, but for the state of its jobs. */
async function storedAboutCourse() {
  const { key, settings, connection } = await stack.stored();
  const rows = {};
  for (const { name } of await mongoose.connection.listCollections()) {
    const found = await mongoose.connection.collection(name).find({ courseKey: key }).toArray();
    if (!PASSING.includes(name) && found.length > 0) rows[name] = found;
  }
  return { settings, connection, rows };
}

const account = { placement: 'account_navigation' };
const PEOPLE = {
  teacher: { audience: 'staff', launch: () => stack.launch(stack.cast.teacher) },
  TA: { audience: 'staff', launch: () => stack.launch(stack.cast.ta) },
  'section-limited TA': {
    audience: 'staff',
    limited: true,
    launch: () => stack.launch(stack.cast.limitedTa),
  },
  'admin acting as the teacher': {
    audience: 'staff',
    readOnly: true,
    launch: () => stack.launch(stack.cast.teacher, { realUserId: stack.cast.admin }),
  },
  student: { audience: 'student', launch: () => stack.launch(studentId) },
  'admin acting as a student': {
    audience: 'student',
    readOnly: true,
    launch: () => stack.launch(studentId, { realUserId: stack.cast.admin }),
  },
  'Test Student': {
    audience: 'student',
    readOnly: true,
    launch: () => stack.launch(stack.cast.testStudent),
  },
  designer: { audience: 'designer', launch: () => stack.launch(stack.cast.designer) },
  'designer in the editor': {
    audience: 'editor',
    launch: () => stack.launch(stack.cast.designer, { placement: 'editor_button' }),
  },
  'root admin': { audience: 'admin', launch: () => stack.launch(stack.cast.admin, account) },
};

describe('every route', () => {
  test('is declared once', () => {
    const names = APP_ROUTES.map(nameOf);
    expect(names).toEqual([...new Set(names)]);
    expect(names).toEqual(expect.arrayContaining(BEFORE_ANY_SESSION));
    expect(ROUTES.length).toBeGreaterThan(40);
  });

  test('is walked on a course whose own staff do see the mark', async () => {
    const teacher = await stack.launch(stack.cast.teacher);
    expect((await teacher.get(`/students/${studentId}`)).text).toContain(MARK);
  });

  test('turns away a request with no session, a false one or only a cookie', async () => {
    const form = await logIn(stack.sim, { userId: stack.cast.teacher });
    const real = tabOf(
      stack.config.url,
      await pageOf(await postForm(form, { Cookie: form.cookie })),
    );
    const nobody = await stack.launch(stack.cast.observer);
    for (const route of ROUTES) {
      const path = route.path.replace(/:\w+/g, studentId);
      for (const headers of [
        { 'Kith-Session': 'x'.repeat(43) },
        { Cookie: `${form.cookie}; Kith-Session=${real.token}` },
      ]) {
        const page = await (route.method === 'get'
          ? nobody.get(path, headers)
          : nobody.post(path, {}, headers));
        expect([nameOf(route), page.status]).toEqual([nameOf(route), 401]);
      }
    }
  });

  test.each(Object.entries(PEOPLE))('is refused unless it is theirs: %s', async (_name, person) => {
    const { audience, limited = false, readOnly = false } = person as Record<string, unknown>;
    const tab = await person.launch();
    expect(tab.landing.status).toBe(200);
    const before = readOnly && (await storedAboutCourse());
    for (const route of ROUTES) {
      const isPost = route.method === 'post';
      const isTheirs =
        route.audience === audience && !(route.wholeCourse && limited) && !(isPost && readOnly);
      // Their own posts have a test of their own, since some of them disconnect or erase the course.
      if (isTheirs && isPost) continue;
      const { status } = await visit(tab, route);
      const outcome =
        status === 403 ? 'refused' : status >= 500 || status === 401 ? 'broken' : 'answered';
      expect([nameOf(route), outcome]).toEqual([nameOf(route), isTheirs ? 'answered' : 'refused']);
    }
    if (readOnly) expect(await storedAboutCourse()).toEqual(before);
  });

  test('shows and changes nothing of a course for people of another course or school', async () => {
    expect([twin.course.id, twin.cast.teacher, twin.school.clientId, twin.school.issuer]).toEqual([
      stack.course.id,
      stack.cast.teacher,
      stack.school.clientId,
      stack.school.issuer,
    ]);
    const elsewhere = { courseId: otherCourse.course.id };
    const { id: classmate } = addUser(stack.world, 'Pat Elsewhere');
    enrol(otherCourse.course, classmate, 'student');
    const outsiders = {
      student: [await stack.launch(classmate, elsewhere), await twin.launch(studentId)],
      designer: [await twin.launch(twin.cast.designer)],
      editor: [await twin.launch(twin.cast.teacher, { placement: 'editor_button' })],
      staff: [
        await stack.launch(otherCourse.cast.teacher, elsewhere),
        await twin.launch(twin.cast.teacher),
      ],
      admin: [await twin.launch(twin.cast.admin, account)],
    };
    const before = await storedAboutCourse();
    for (const method of ['get', 'post']) {
      for (const route of ROUTES.filter((each) => each.method === method)) {
        for (const tab of outsiders[route.audience]) {
          const { status, html } = await visit(tab, route);
          expect([nameOf(route), status < 500, html.includes(MARK)]).toEqual([
            nameOf(route),
            true,
            false,
          ]);
        }
      }
    }
    expect(await storedAboutCourse()).toEqual(before);
  });

  test("does not take one school's signature for its twin's", async () => {
    const form = await logIn(stack.sim, { userId: stack.cast.teacher });
    const claims = JSON.parse(
      Buffer.from(form.fields.id_token!.split('.')[1]!, 'base64url').toString(),
    );
    form.fields.id_token = await twin.sim.signer.sign(claims);
    const page = await pageOf(await postForm(form, { Cookie: form.cookie }));
    expect([page.status, page.text]).toEqual([400, expect.stringMatching(/signature/)]);
  });

  test('answers a senseless post from its own people without failing', async () => {
    for (const name of [
      'student',
      'designer in the editor',
      'section-limited TA',
      'teacher',
      'root admin',
    ]) {
      const tab = await PEOPLE[name].launch();
      for (const route of ROUTES) {
        if (route.method !== 'post' || route.audience !== PEOPLE[name].audience) continue;
        const { status } = await visit(tab, route);
        expect([name, nameOf(route), status < 500]).toEqual([name, nameOf(route), true]);
      }
    }
  });
});
