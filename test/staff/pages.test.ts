import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { DAY, HOUR } from '../../server/course/time.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { enrol, enrolmentsOf, idsWithRole } from '../../server/demo/world/roster.ts';
import { addUser } from '../../server/demo/world/world.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { ROUTES } from '../support/routes.ts';
import { listAudit } from '../../server/store/audit.ts';
import { Courses } from '../../server/store/courses.ts';
import { updateSchool } from '../../server/store/schools.ts';
import { HOSTILE, makeHostile } from '../support/hostile.ts';
import { startStack } from '../support/stack.ts';
import { relayedTo } from '../support/tab.ts';
import { visitablePaths } from '../support/tour.ts';

let stack, teacher, hostileIds;

beforeAll(async () => {
  const world = generateWorld({ students: 30, weeks: 7, plantedShare: 0.2, coursework: false });
  hostileIds = makeHostile(world);
  stack = await startStack({ world, behaviour: { throttleStatus: null } });
  teacher = await stack.connect();
});

afterAll(() => stack?.stop());
restoreBeforeEach(() => stack);

const collection = (name) => mongoose.connection.collection(name);

const nameOf = (id) => stack.world.users.get(id).name;
const idsLinkedIn = ({ document }, selector) =>
  [...document.querySelectorAll(`${selector} a[href^="/students/"]`)].map((link) =>
    link.getAttribute('href').split('/').at(-1),
  );
const listed = (page) => idsLinkedIn(page, '.entry h3');
const inboxOf = (id) =>
  stack.world.conversations.filter(({ participantIds }) => participantIds.includes(id));
const mark = (student, kind, note = '', tab = teacher) =>
  tab.post('/follow-ups', { student, kind, note, key: randomUUID() });

/** The fields that a browser would post for the page's message form. */
function fieldsOf({ document }) {
  const controls = document.querySelectorAll('form[action="/messages"] :is(input, textarea)');
  return new URLSearchParams([...controls].map(({ name, value }) => [name, value || 'on']));
}

async function draftTo(ids, tab = teacher) {
  return fieldsOf(await tab.get(`/messages/new?${ids.map((id) => `to=${id}`).join('&')}`));
}

function failNext(...faults) {
  stack.sim.behaviour.fault = ({ method }) => (method === 'POST' && faults.shift()) || null;
}

describe('This week', () => {
  test('lists the flagged in order, each with its reason and weekly exchanges', async () => {
    const { snapshot, results } = await loadCourse(await stack.stored());
    const page = await teacher.get('/this-week');
    expect(listed(page).length).toBeGreaterThan(2);
    const withinReach = snapshot.attention.order.filter((id) => !results.get(id).longGone);
    expect(listed(page)).toEqual(withinReach.slice(0, 10));
    const top = page.document.querySelector('.entry');
    expect(top.textContent).toContain(results.get(listed(page)[0]).flags[0].reason);
    expect(top.querySelector('.sparkline').textContent).toMatch(/first: \d+(, \d+)+$/);
  });

  test('a snooze is shared with colleagues, outlasts a sync, and can be undone', async () => {
    const [id] = listed(await teacher.get('/this-week'));
    const marked = await mark(id, 'snoozed', 'Away until Monday');
    await stack.sync('rescore');
    const seenByTa = await (await stack.launch(stack.cast.ta)).get('/this-week');
    expect(listed(seenByTa)).not.toContain(id);
    expect(seenByTa.text).toContain('Away until Monday');

    const undo = marked.document.querySelectorAll('.notice form input');
    const undone = await teacher.post(
      '/follow-ups/undo',
      [...undo].map((f) => [f.name, f.value]),
    );
    expect(listed(undone)).toContain(id);
  });

  test('a snooze ends, and a dismissal ends with a new kind of flag', async () => {
    const [snoozed, dismissed] = listed(await teacher.get('/this-week'));
    await mark(snoozed, 'snoozed');
    expect(listed(await mark(dismissed, 'dismissed'))).not.toContain(dismissed);
    await collection('followUps').updateMany({}, { $set: { until: 1, flagKinds: [] } });
    expect(listed(await teacher.get('/this-week')).slice(0, 2)).toEqual([snoozed, dismissed]);
  });

  test('two weeks after a contact, it tells who reconnected and lists the others again', async () => {
    const absent = stack.planted.find(({ kind }) => kind === 'absent').studentId;
    await mark(absent, 'contacted');
    await mark(stack.planted.find(({ kind }) => kind === 'unanswered').studentId, 'contacted');
    await mark(stack.ordinaryIds[0], 'contacted');
    await collection('followUps').updateMany({}, { $inc: { at: -15 * DAY } });
    const page = await teacher.get('/this-week');
    expect(page.text).toContain('3 students contacted. 1 reconnected within two weeks of class.');
    expect(page.text).toContain('Not reconnected');
    expect([...listed(page), ...idsLinkedIn(page, '.long-gone')]).toContain(absent);
  });

  test.each([
    [{ 'connection.dead': true }, 'Reconnect'],
    [{ 'sync.error': 'Canvas is down.' }, 'The last sync failed. Canvas is down.'],
    [{ 'generation.syncedAt': Date.now() - 5.5 * HOUR }, 'Kith last read Canvas 5 hours ago'],
    [{ purgeAt: Date.UTC(2099, 2, 4, 18) }, 'about this course on Mar 4, 2099'],
    [{ connection: null }, 'Connect Canvas'],
  ])('the page tells of trouble, case %#', async (change, words) => {
    await Courses.updateOne({}, change);
    expect((await teacher.get('/this-week')).text).toContain(words);
  });

  test('times are in the reader’s zone', async () => {
    stack.world.users.get(stack.cast.ta).timeZone = 'Asia/Tokyo';
    expect((await stack.launch(stack.cast.ta)).landing.text).toMatch(/As of .* GMT\+9/);
  });
});

describe('messages', () => {
  test('each student gets their own, worded for their flag, and is marked contacted', async () => {
    const [first, second] = stack.ordinaryIds;
    const absent = stack.planted.find(({ kind }) => kind === 'absent').studentId;
    const page = await teacher.post('/messages', await draftTo([first, second, absent]));
    expect(page.text).toContain('Message sent to 3 students');
    const [{ participantIds, messages }] = inboxOf(second);
    expect(participantIds).toEqual([stack.cast.teacher, second]);
    expect(messages[0].body).toContain(`Hi ${nameOf(second).split(' ')[0]},`);
    expect(inboxOf(absent)[0].messages[0].body).toContain('haven’t seen you in our discussions');
    expect(inboxOf(absent)[0].messages[0].body).toContain('/discussion_topics/');
    expect((await teacher.get(`/students/${first}`)).text).toContain('Contacted By you');
    expect(await listAudit(stack.school.id, { userId: first })).toContainEqual(
      expect.objectContaining({ action: 'message', actorId: stack.cast.teacher }),
    );
  });

  test('many posts of one form, at once and later, send once', async () => {
    const ids = stack.ordinaryIds.slice(0, 6);
    const form = await draftTo(ids);
    await Promise.all(Array.from({ length: 5 }, () => teacher.post('/messages', form)));
    await teacher.post('/messages', form);
    expect(ids.map((id) => inboxOf(id).length)).toEqual(ids.map(() => 1));
  });

  test('a doubtful request is shown as unknown and never repeated', async () => {
    const [id] = stack.ordinaryIds;
    const form = await draftTo([id]);
    failNext('lost-reply');
    await teacher.post('/messages', form);
    const again = await teacher.post('/messages', form);
    expect(again.text).toContain('Unknown It may have arrived');
    expect(inboxOf(id)).toHaveLength(1);
  });

  test('after a crash, the one being sent is unknown and only the rest go out', async () => {
    const [caught, waiting] = stack.ordinaryIds;
    const form = await draftTo([caught, waiting]);
    const row = {
      courseKey: (await stack.stored()).key,
      key: form.get('key'),
      at: 1,
      senderId: stack.cast.teacher,
      subject: '',
      why: '',
    };
    await collection('messages').insertMany([
      { ...row, studentId: caught, status: 'sending' },
      { ...row, studentId: waiting, status: 'waiting' },
    ]);
    expect((await teacher.post('/messages', form)).text).toContain('Unknown');
    expect([inboxOf(caught).length, inboxOf(waiting).length]).toEqual([0, 1]);
  });

  test('a refused one keeps its draft, and trying again reaches only that student', async () => {
    const [reached, refused] = stack.ordinaryIds;
    const form = await draftTo([reached, refused]);
    form.set('body', 'In my own words');
    const [enrolment] = enrolmentsOf(stack.course, refused);
    enrolment.state = 'inactive';
    const partial = await teacher.post('/messages', form);
    enrolment.state = 'active';
    expect(partial.text).toContain('Failed Canvas would not deliver it');
    expect(fieldsOf(partial).getAll('to')).toEqual([refused]);
    await teacher.post('/messages', fieldsOf(partial));
    expect(inboxOf(reached)).toHaveLength(1);
    expect(inboxOf(refused)[0].messages[0].body).toContain('In my own words');
  });

  test('a draft waits on This week for whoever cancels in Canvas, and for nobody else', async () => {
    const launched = await stack.launch(stack.cast.ta);
    const form = await draftTo([stack.ordinaryIds[0]], launched);
    form.set('body', 'Typed before second thoughts');
    const state = relayedTo(await launched.post('/messages', form)).searchParams.get('state');
    const declined = await launched.get(`/oauth/callback?error=access_denied&state=${state}`);
    expect(declined.text).toContain('Your message waits');
    expect(declined.html).not.toContain('second thoughts');

    const draftLinkIn = ({ document }) => document.querySelector('a[href^="/messages?key="]');
    const again = await stack.launch(stack.cast.ta);
    // As when one of its recipients has left the course meanwhile.
    form.set('to', `987654 ${stack.ordinaryIds[0]}`);
    await collection('messageDrafts').updateOne(
      { key: form.get('key') },
      { $set: { form: String(form) } },
    );
    const reopened = await again.get(draftLinkIn(again.landing).getAttribute('href'));
    expect(fieldsOf(reopened).get('body')).toBe('Typed before second thoughts');
    expect(draftLinkIn(await teacher.get('/this-week'))).toBeNull();
  });

  test('a TA allows Kith in Canvas, comes back to their draft, and sends it as themselves', async () => {
    const { ta } = stack.cast;
    const [id] = stack.ordinaryIds;
    const launched = await stack.launch(ta);
    const form = await draftTo([id], launched);
    form.set('body', 'Typed before the trip');
    const back = await stack.consent(await launched.post('/messages', form), ta);
    expect(inboxOf(id)).toEqual([]);
    const sent = await back.post('/messages', fieldsOf(back.landing));
    expect(sent.text).toMatch(/^(?!.*has not been sent).*Message sent to/);
    expect(inboxOf(id)[0].messages).toMatchObject([
      { authorId: ta, body: expect.stringContaining('Typed before the trip') },
    ]);
    expect((await stack.stored()).connection.userId).toBe(stack.cast.teacher);
  });

  test('nothing goes out blank, or while the school has messaging off', async () => {
    const form = await draftTo([stack.ordinaryIds[0]]);
    const blank = new URLSearchParams(form);
    blank.set('body', '  ');
    expect((await teacher.post('/messages', blank)).text).toContain('Write a message');

    const { id, switches } = stack.school;
    await updateSchool(id, { switches: { ...switches, messaging: false } });
    const [refusal, week] = [
      await teacher.post('/messages', form),
      await teacher.get('/this-week'),
    ];

    expect(refusal.text).toContain('turned off messages');
    expect(week.html).not.toContain('/messages/new');
    expect(stack.world.conversations).toEqual([]);
  });
});

describe('Everyone', () => {
  test('searches and sorts', async () => {
    const [id] = stack.ordinaryIds;
    const words = nameOf(id).toUpperCase().split(' ').reverse().join(' ');
    expect(idsLinkedIn(await teacher.get(`/everyone?q=${words}`), '.roster')).toEqual([id]);
    const { document } = await teacher.get('/everyone?sort=points&order=descending&page=x');
    const points = [...document.querySelectorAll('tbody td:last-child')].map((td) => +td.innerHTML);
    expect(points).toHaveLength(idsWithRole(stack.course, 'student').length);
    expect(points).toEqual(points.toSorted((a, b) => b - a));
  });

  test('a staff member’s filter lasts across pages and launches, and is theirs alone', async () => {
    const group = stack.course.groupSets[0].groups[1];
    await teacher.post('/filter', { filter: `group-${group.id}`, back: 'https://example.test' });
    const again = await stack.launch(stack.cast.teacher);
    const shown = idsLinkedIn(await again.get('/everyone'), '.roster');
    expect(new Set(shown)).toEqual(group.memberIds);
    expect((await again.get('/class-map')).text).toContain(`of ${shown.length} students`);
    expect((await stack.launch(stack.cast.ta)).landing.text).not.toContain(`of ${shown.length} st`);
  });

  test('a change of filter keeps the page’s own choices', async () => {
    const { document } = await teacher.get('/class-map?period=all&arrange=similarity');
    const inputs = document.querySelectorAll('form[action="/filter"] input');
    const fields = [...inputs].map(({ name, value }) => [name, value]);
    const page = await teacher.post('/filter', fields);
    expect(page.document.querySelector('#period [selected]').value).toBe('all');
    expect(page.text).toContain('active at the same times');
  });

  test('the export keeps a formula as text, and is audited like a profile view', async () => {
    expect((await teacher.get('/everyone.csv')).html).toContain(`"'=HYPERLINK(""http`);
    await teacher.get(`/students/${hostileIds[1]}`);
    expect((await listAudit(stack.school.id, { limit: 2 })).map(({ action }) => action)).toEqual([
      'profile-view',
      'export',
    ]);
  });
});

test('markup in names and posts stays text on every staff page', async () => {
  const stops = await visitablePaths(stack, ROUTES, hostileIds[0]);
  let shown = 0;
  for (const { path } of stops.filter(({ audience }) => audience === 'staff')) {
    const page = await teacher.get(path);
    expect([path, page.status]).toEqual([path, 200]);
    if (path.endsWith('.csv')) continue;
    expect([path, page.document.querySelector('#injected, [onerror]')]).toEqual([path, null]);
    if (page.text.includes(HOSTILE[0])) shown++;
  }
  expect(shown).toBeGreaterThan(5);
});

test('a new teacher sees nobody until the sync that their launch starts has found them', async () => {
  const { id } = addUser(stack.world, 'Noor Newcomer');
  enrol(stack.course, id, 'teacher');
  const tab = await stack.launch(id);
  expect(tab.landing.text).toContain('If you have just joined');
  await stack.settled();
  expect((await tab.get('/settings')).status).toBe(200);
});

test('a teacher who has authorized Kith keeps the course through a change of name', async () => {
  const renamed = await stack.launch(stack.cast.teacher, { claims: { name: 'Newly Wed' } });
  expect((await renamed.get('/settings')).status).toBe(200);
});

describe('a section-limited TA', () => {
  let ta, ownIds, otherIds;

  beforeEach(async () => {
    const sectionsOf = (id) => enrolmentsOf(stack.course, id).map(({ sectionId }) => sectionId);
    const limit = sectionsOf(stack.cast.limitedTa);
    const isOwn = (id) => sectionsOf(id).some((sectionId) => limit.includes(sectionId));
    const students = idsWithRole(stack.course, 'student');
    [ownIds, otherIds] = [students.filter(isOwn), students.filter((id) => !isOwn(id))];
    ta = await stack.launch(stack.cast.limitedTa);
  });

  test('meets no name, post or note from another section, on any page', async () => {
    await mark(otherIds[0], 'contacted', 'A private matter');
    const { course } = await loadCourse(await stack.stored());
    const textsBy = (ids) => course.posts.filter((post) => ids.includes(post.authorId));
    const ownText = textsBy(ownIds)
      .map(({ text }) => text)
      .join('\n');
    // Generated posts share sentences, and the hostile names are also the text of a post.
    const openings = textsBy(otherIds).map(({ text }) => text.slice(0, 80));
    const secrets = [
      ...otherIds.map(nameOf).filter((name) => !HOSTILE.includes(name)),
      ...openings.filter((opening) => !ownText.includes(opening)),
      'A private matter',
    ];
    expect(secrets.length).toBeGreaterThan(50);

    const stops = await visitablePaths(stack, ROUTES, ownIds[0]);
    const paths = [
      ...stops.filter(({ audience }) => audience === 'staff').map(({ path }) => path),
      ...ownIds.flatMap((id) => [`/students/${id}`, `/messages/new?to=${id}`]),
      '/this-week/waiting?page=2',
    ];
    for (const path of paths) {
      const { html, text } = await ta.get(path);
      const leaks = secrets.filter((secret) => html.includes(secret) || text.includes(secret));
      const links = otherIds.filter((id) =>
        new RegExp(`(/students/|\\t\\d+\\t)${id}\\b`).test(html),
      );
      expect([path, leaks, links]).toEqual([path, [], []]);
    }
  });

  const rosterOf = async (tab) => new Set(idsLinkedIn(await tab.get('/everyone'), '.roster'));

  test.each([
    ['lifts the limit', () => ({ section_restricted: 'false' })],
    ['adds sections', () => ({ section_ids: stack.course.sections.map(({ id }) => id).join() })],
  ])('gains nothing by a custom field that %s', async (_name, custom) => {
    const edited = await stack.launch(stack.cast.limitedTa, { custom: custom() });
    expect(await rosterOf(edited)).toEqual(new Set(ownIds));
    const refused = [await edited.get('/settings'), await edited.post('/settings/disconnect')];
    expect(refused.map(({ status }) => status)).toEqual([403, 403]);
  });

  test('gets counts of their own students only', async () => {
    for (const path of ['/this-week', '/class-map']) {
      expect((await ta.get(path)).text).toContain(`of ${ownIds.length} students`);
    }
  });

  test('cannot open, mark, message or filter their way to anyone else', async () => {
    const [other] = otherIds;
    const form = await draftTo([ownIds[0]], ta);
    form.set('to', other);
    const replies = [
      await ta.get(`/students/${other}`),
      await mark(other, 'dismissed', '', ta),
      await ta.post('/messages', form),
    ];
    expect(replies.map(({ status }) => status)).toEqual([404, 404, 404]);
    const { sectionId } = enrolmentsOf(stack.course, other)[0];
    const page = await ta.post('/filter', { filter: `section-${sectionId}`, back: '/everyone' });
    expect(new Set(idsLinkedIn(page, '.roster'))).toEqual(new Set(ownIds));
  });
});
