import { afterAll, beforeAll, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { checkCourse, checkReportText } from '../../server/actions/schools/check-course.ts';
import { checkApiKey } from '../../server/actions/schools/diagnose.ts';
import { assumptionFindings } from '../../server/canvas/check/assumptions.ts';
import { CheckEvidence } from '../../server/canvas/check/evidence.ts';
import { doctorCommand } from '../../server/cli/doctor.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { enrolmentsOf } from '../../server/demo/world/roster.ts';
import { envFor, runCommand } from '../support/command.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import { until } from '../support/until.ts';

const MARK = 'Zyzzyva';

let stack: Stack;

// Every name and text carries a mark, and every id is a long number.
beforeAll(async () => {
  const world = generateWorld({ students: 16, weeks: 5, everyFeature: true });
  const { course, users } = world;
  const topics = [...course.topics.values()];
  const named = [world, course, ...users.values(), ...course.sections, ...course.modules];
  named.push(...course.assignments, ...course.groupSets.flatMap(({ groups }) => groups));
  const written = [...topics, ...topics.flatMap(({ entries }) => [...entries.values()])];
  for (const each of [...named, ...written, ...course.pages]) {
    for (const field of ['name', 'title', 'text'])
      if (typeof each[field] === 'string') each[field] += ` ${MARK}`;
  }
  stack = await startStack({ world });
  await stack.connect();
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const check = async () =>
  checkReportText(await checkCourse(stack.config, stack.school, await stack.stored()));
const failing = (report) => report.split('\n').filter((line) => line.includes('FAILS'));

function expectAnonymous(report: string) {
  const { school, sim, course, config } = stack;
  expect(course.id.length).toBeGreaterThan(13);
  expect(report).not.toMatch(/\d{7}/);
  for (const secret of [MARK, school.id, new URL(sim.url).host, new URL(config.url).host])
    expect(report).not.toContain(secret);
}

/** All but the worker's own comings and goings. */
async function everythingStored() {
  const rows = {};
  for (const { name } of await mongoose.connection.listCollections()) {
    if (!['jobs', 'workers'].includes(name))
      rows[name] = await mongoose.connection.collection(name).find().toArray();
  }
  return rows;
}

test('the command finds a sound course sound, names nobody and changes nothing', async () => {
  const { config, school, course, sim } = stack;
  const before = await everythingStored();
  sim.resetCounters();
  const report = await runCommand(envFor(config), doctorCommand, '--course', school.id, course.id);

  expect(failing(report)).toEqual([]);
  for (const scope of sim.apiKey.scopes!) expect(report).toContain(scope);
  expect(report).toMatch(/holds +url:GET\S+\/courses\/\S+\/entry_list/);
  expect(report).toMatch(/not exercised +url:POST\S+conversations/);
  expect(report).toMatch(/holds +Each topic's entries.*totals of (\d+) and \1/);
  expectAnonymous(report);
  expect(sim.counters.requests.filter((line) => !line.startsWith('GET'))).toEqual([]);
  expect(await everythingStored()).toEqual(before);
});

test('it names a missing right, setting and scope, a wrong type and counts that differ', async () => {
  const { sim, course, cast } = stack;
  const [enrolment] = enrolmentsOf(course, cast.teacher);
  const token = sim.tokens.findLast(({ userId }) => userId === cast.teacher)!;
  const topic = [...course.topics.values()].find(
    ({ entries, anonymous }) => entries.size > 2 && !anonymous,
  )!;
  const [entry] = topic.entries.values();
  enrolment!.denied = ['read_reports', 'view_all_grades'];
  token.scopes = token.scopes!.filter((scope) => !scope.endsWith(':course_id/pages'));
  course.sections[0]!.name = { secret: MARK } as never;
  sim.apiKey.allowIncludes = false;
  sim.behaviour.staleViews = true;
  entry!.deleted = true;
  const report = await check();

  expect(failing(report)).toEqual(
    expect.arrayContaining(
      [
        /name in \S+\/sections: expected string, found object in 1/,
        /\/pages: The token lacks this scope/,
        /\/submissions: \d+ of \d+ requests failed: forbidden, HTTP 403/,
        /Allow Include Parameters/,
        /See analytics and usage reports: 0 of/,
        /View all grades: 0 of/,
        /Each topic's entries/,
      ].map((words) => expect.stringMatching(words)),
    ),
  );
  expect(report).toMatch(/holds +Moderate discussions/);
  expectAnonymous(report);
});

test('the doctor names Allow Include Parameters until a sync finds it on', async () => {
  stack.sim.apiKey.allowIncludes = false;
  await stack.sync('routine');
  await expect(checkApiKey(stack.config, stack.school)).rejects.toThrow(/Allow Include Parameters/);
  stack.sim.apiKey.allowIncludes = true;
  await stack.sync('routine');
  expect(await checkApiKey(stack.config, stack.school)).toMatch(/is ON/);
});

test.each(['holds', 'fails'])('each assumption is judged from the replies: it %s', (verdict) => {
  const holds = verdict === 'holds';
  const [early, late] = ['2026-01-01T00:00:00Z', '2026-02-01T00:00:00Z'];
  const work = {
    assignment_id: '9',
    group: { id: '5' },
    submission_comments: [{ author_id: '3' }],
  };
  const replies = {
    enrollments: [
      { id: holds ? '1' : 1, user_id: '3', type: 'StudentEnrollment' },
      {
        id: '2',
        enrollment_state: 'deleted',
        last_activity_at: late,
        updated_at: holds ? late : early,
      },
    ],
    submissions: [
      { ...work, id: '1', user_id: '1', excused: true, graded_at: holds ? late : null },
      { ...work, id: '2', user_id: '2', ...(!holds && { submission_comments: [] }) },
    ],
  };
  const evidence = new CheckEvidence();
  expect(new Set(assumptionFindings(evidence).map((each) => each.verdict))).toEqual(
    new Set(['not exercised']),
  );
  for (const [route, rows] of Object.entries(replies)) {
    const headers = { 'x-rate-limit-remaining': holds ? '700.0' : '90.5' };
    const reply = { status: 200, ok: true, headers, body: Buffer.from(JSON.stringify(rows)) };
    evidence.onOutcome({ call: { route }, failure: null, reply } as never);
  }
  const failure = holds ? null : 'missing';
  evidence.onOutcome({ call: { route: 'groupRevisions' }, failure, reply: null });
  expect(new Set(assumptionFindings(evidence).map((each) => each.verdict))).toEqual(
    new Set([verdict]),
  );
});

test('a key that is OFF is reported, and the course stays connected', async () => {
  stack.sim.apiKey.on = false;
  const report = await check();
  expect(failing(report)[0]).toContain('It is OFF');
  expectAnonymous(report);
  expect((await stack.stored()).connection!.dead).toBe(false);
});

test("the admin's button checks once however often it is pressed, and offers the report", async () => {
  const { sim, cast } = stack;
  const admin = await stack.launch(cast.admin, { placement: 'account_navigation' });
  const course = admin.landing.document
    .querySelector('form[action="/admin/check"] input')!
    .getAttribute('value')!;
  sim.resetCounters();
  const pages = await Promise.all([1, 2].map(() => admin.post('/admin/check', { course })));
  for (const { text } of pages) expect(text).toContain('Reading the course from Canvas');
  await until(async () => /Failing: |did not finish/.test((await admin.get('/admin/check')).text));

  const { html: report } = await admin.get('/admin/check/report');
  expect(report).toContain('Failing: 0.');
  expectAnonymous(report);
  expect(sim.counters.requests.filter((line) => line.includes('/sections'))).toHaveLength(1);
  expect((await admin.post('/admin/check', { course: 'another' })).status).toBe(404);
});
