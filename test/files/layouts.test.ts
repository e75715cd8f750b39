import { truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import iconv from 'iconv-lite';
import { DateTime } from 'luxon';
import Papa from 'papaparse';
import { engagementPoints } from '../../server/analysis/points.ts';
import { measureSociality } from '../../server/analysis/sociality.ts';
import { courseAt } from '../../server/course/course.ts';
import { exchangesOf } from '../../server/course/exchanges.ts';
import { studentsOf } from '../../server/course/people.ts';
import { generateRecord } from '../../server/demo/sample/generate.ts';
import { readGrades } from '../../server/files/grades.ts';
import { readNotes } from '../../server/files/notes.ts';
import { readRecord } from '../../server/files/read-record.ts';
import type { ReadingOptions } from '../../server/files/read-record.ts';
import { parseTime } from '../../server/files/times.ts';
import { POSTS_HEADER, useFiles } from './support.ts';

const { save } = useFiles();
async function read(contents: string | Uint8Array | string[], options: ReadingOptions = {}) {
  const paths = (Array.isArray(contents) ? contents : [contents]).map((each) => save(each));
  const { record, lastAt, warnings } = await readRecord(paths, options);
  const course = courseAt({ ...record, name: '' }, lastAt);
  const studentIds = studentsOf(course).map(({ id }) => id);
  const pairs = exchangesOf(course).map(({ fromId, toId }) => `${fromId}>${toId}`);
  return { course, studentIds, pairs, said: warnings.join('\n') };
}

// The analysis is a pure function of the course, so equal courses have equal analyses.
describe.each([1, 2, 3])('generated course %i is the same in every layout', (seed) => {
  const { record } = generateRecord({ seed, students: 12, weeks: 3, groupSize: 0, now: 1.71e12 });
  const people = new Map(record.people.map((person) => [person.id, person]));
  const staff = record.people.filter(({ role }) => role === 'staff').map(({ id }) => id);
  const flat = (text: string) => text.replace(/\s+/g, ' ').trim();
  const prompts = record.topics.filter(({ kind }) => kind === 'prompt');
  const posts = record.posts.flatMap((post) => {
    const topic = prompts.find(({ id }) => id === post.topicId);
    const at = post.createdAt - (post.createdAt % 1000);
    const author = people.get(post.authorId!);
    return topic && author ? { ...post, at, topic, author, text: flat(post.text) } : [];
  });
  const topics = prompts.filter((one) => posts.some(({ topic }) => topic === one));
  const opened = ({ createdAt }) => createdAt - (createdAt % 1000);
  const iso = (at: number) => new Date(at).toISOString();
  const html = (text: string) => flat(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const teacher = people.get(staff[0]!)!;
  const own = posts.map(({ id, topicId, threadId, parentId, author, at, text }) => ({
    ...{ post_id: id, topic_id: topicId, thread_id: threadId, parent_id: parentId },
    ...{ author_id: author.id, author_name: author.name, role: author.role },
    ...{ created_at: iso(at), title: '', text },
  }));
  const ownWithPrompts = [
    ...topics.map((topic) => ({
      ...{ post_id: `p${topic.id}`, topic_id: topic.id, thread_id: '', parent_id: '' },
      ...{ author_id: teacher.id, author_name: teacher.name, role: 'staff' },
      ...{ created_at: iso(opened(topic)), title: topic.title, text: flat(topic.text) },
    })),
    ...own,
  ];

  test('ubc/canvas-discussion', async () => {
    const pacific = (at: number) =>
      DateTime.fromMillis(at, { zone: 'America/Vancouver', locale: 'en-US' }).toFormat(
        'yyyy-MM-dd HH:mm:ss ZZZZ',
      );
    const rows = posts.map(({ id, topic, parentId, author, at, text }) => ({
      ...{ topic_id: topic.id, topic_title: topic.title, topic_message: html(topic.text) },
      ...{ topic_author_id: teacher.id, topic_author_name: teacher.name },
      ...{ topic_posted_at: pacific(opened(topic)), post_author_id: author.id },
      ...{ post_author_name: author.name, post_id: id, post_parent_id: parentId },
      ...{ post_message: html(text), post_timestamp: pacific(at) },
    }));
    const expected = await read(Papa.unparse(ownWithPrompts));
    expect(expected.pairs.length).toBeGreaterThan(20);
    expect((await read(Papa.unparse(rows), { staff })).course).toEqual(expected.course);
  });

  test('Canvas Data 2', async () => {
    const table = (rows: object[]) =>
      Papa.unparse(rows).replace(/^.*/, (header) =>
        header.replace('id', 'key.id').replaceAll(',', ',value.'),
      );
    const entries = posts.map(({ id, topicId, parentId, authorId, at, text }) => ({
      ...{ id, message: `<p>${html(text)}</p>`, user_id: authorId, parent_id: parentId },
      ...{ discussion_topic_id: topicId, created_at: iso(at) },
    }));
    const described = topics.map((topic) => ({
      ...{ id: topic.id, title: topic.title, message: `<p>${html(topic.text)}</p>` },
      ...{ user_id: teacher.id, posted_at: iso(opened(topic)) },
    }));
    const nameless = ownWithPrompts.map(({ author_name, ...row }) => row);
    expect((await read([table(entries), table(described)], { staff })).course).toEqual(
      (await read(Papa.unparse(nameless))).course,
    );
  });

  test("Moodle's forum", async () => {
    const rows = posts.map(({ id, threadId, parentId, author, at, text }) => ({
      ...{ id, discussion: threadId, parent: parentId ?? 0, userid: author.id },
      ...{ userfullname: author.name, created: at / 1000, message: `<p>${html(text)}</p>` },
    }));
    expect((await read(Papa.unparse(rows), { staff })).course).toEqual(
      (await read(Papa.unparse(own.map(({ topic_id, ...row }) => row)))).course,
    );
  });
});

const UBC = `topic_id,topic_title,topic_message,topic_author_id,topic_author_name,topic_created_at,topic_posted_at,response_author_id,response_author_name,response_id,response_parent_id,response_message,response_timestamp
5,Rivers,Why bends?,90,Kim Teacher,2019-01-01 08:00:00 PST,2024-03-04 08:00:00 PST,1,Ada,51,,Silt &amp; sand,2024-03-05 09:00:00 PST
5,Rivers,Why bends?,90,Kim Teacher,2019-01-01 08:00:00 PST,2024-03-04 08:00:00 PST,2,Ben,52,5,Speed,2024-03-06 09:00:00 PST
5,Rivers,Why bends?,90,Kim Teacher,2019-01-01 08:00:00 PST,2024-03-04 08:00:00 PST,,,53,52,,2024-03-06 10:00:00 PST
6,Help,Which book?,1,Ada,2024-03-07 08:00:00 PST,2024-03-07 08:00:00 PST,2,Ben,61,,The blue one,2024-03-12 09:00:00 PDT
7,Lakes,Why deep?,90,Kim Teacher,2019-01-01 08:00:00 PST,2024-03-11 08:00:00 PDT,,,,,,
8,Draft,Later,90,Kim Teacher,2019-01-01 08:00:00 PST,,,,,,,`;

test("a Canvas export has prompts, students' topics, empty topics and deleted replies", async () => {
  const { course, studentIds, pairs, said } = await read(UBC);
  expect(course.topics.map(({ id, kind }) => id + kind)).toEqual(['5prompt', '6open', '7prompt']);
  expect(course.posts.map(({ text, deleted }) => deleted || text)).toEqual([
    'Silt & sand',
    'Speed',
    true,
    'Which book?',
    'The blue one',
  ]);
  expect([studentIds, pairs, course.asOf]).toEqual([
    ['1', '2'],
    ['2>1'],
    Date.UTC(2024, 2, 12, 16),
  ]);
  expect(said).toMatch(/Kim Teacher \(90\).*took them for staff/);
});

test("Canvas Data's tables give one course, with its groups, roles and silent students", async () => {
  const at = '2024-03-05T10:00:00.000Z';
  const files = [
    `key.id,value.message,value.user_id,value.parent_id,value.discussion_topic_id,value.created_at,value.workflow_state
1,"<p>One\\nline</p>",1,\\N,11,${at},active
2,<p>Yes</p>,2,1,11,${at},active
3,<p>Regret</p>,1,2,11,${at},deleted
4,<p>Elsewhere</p>,7,\\N,20,${at},active
5,<p>Thanks</p>,2,\\N,12,${at},active`
      .replaceAll(',', '\t')
      .replace('"<p>One\\nline</p>"', '"One\\nline'),
    `key.id,value.title,value.message,value.context_id,value.context_type,value.root_topic_id,value.type,value.user_id
10,Rivers,Why?,100,Course,,,9\n11,Rivers A,Why?,3,Group,10,,9\n12,News,Hi,100,Course,,Announcement,9\n20,Other,,200,Course,,,8`,
    `key.id,value.user_id,value.type,value.workflow_state,value.course_id
1,1,StudentEnrollment,active,100\n2,2,StudentEnrollment,completed,100\n3,3,StudentEnrollment,active,100
4,4,StudentEnrollment,deleted,100\n5,5,StudentViewEnrollment,active,100\n6,9,TeacherEnrollment,active,100
7,7,StudentEnrollment,active,200`,
  ];
  await expect(read(files)).rejects.toThrow(/2 courses. Add --course with one of 100, 200/);
  const { course, studentIds, pairs } = await read(files, { course: '100' });
  expect([studentIds, pairs]).toEqual([['1', '2', '3'], ['2>1']]);
  expect(course.posts.map(({ topicId, text }) => topicId + text)).toEqual([
    '10"One\nline',
    '10Yes',
    '10',
  ]);
});

describe("Canvas Data's entries", () => {
  const entries = (...rows: string[]) =>
    `id,user_id,parent_id,discussion_topic_id,message,created_at\n${rows.map((row) => `${row},2024-03-05`).join('\n')}`;
  const own = ['1,1,,10,Why', '2,2,1,10,Silt'];

  test("of other courses are left out, beside one course's topics", async () => {
    const topics = 'id,title,message,context_id\n10,Rivers,Why?,100';
    const { studentIds, said } = await read([entries(...own, '3,7,,20,Elsewhere'), topics]);
    expect(studentIds).toEqual(['1', '2']);
    expect(said).toMatch(/not in discussion_topics \(1 in all\)/);
  });

  test("of one course need no topics, beside a school's enrolments", async () => {
    const enrolments = `user_id,type,workflow_state,course_id
1,StudentEnrollment,active,100\n2,StudentEnrollment,active,100\n7,StudentEnrollment,active,200`;
    const { studentIds, pairs } = await read([entries(...own), enrolments], { course: '100' });
    expect([studentIds, pairs]).toEqual([['1', '2'], ['2>1']]);
  });

  test('answer whom a deep reply begins by mentioning, as in a sync', async () => {
    const deep = ['9,3,2,10,Or clay', '10,4,2,10,<p><span data-mention=3>@Cy</span> no</p>'];
    expect((await read(entries(...own, ...deep))).pairs.sort()).toEqual(['2>1', '3>2', '4>3']);
  });

  test('are read as they are delivered, packed', async () => {
    const packed = gzipSync(entries(...own));
    const readPacked = (bytes: Uint8Array) => readRecord([save(bytes, 'entries.csv.gz')]);
    expect((await readPacked(packed)).record.posts.map(({ text }) => text)).toEqual([
      'Why',
      'Silt',
    ]);
    await expect(readPacked(packed.subarray(0, -12))).rejects.toThrow(/it is cut short/);
    await expect(readPacked(Buffer.from('id,text'))).rejects.toThrow(/not packed with gzip/);
    await expect(readRecord(['absent.csv.gz'])).rejects.toThrow(/there is no such file/);
  });
});

const MOODLE = `id,discussion,parent,userid,userfullname,created,subject,message,deleted,privatereplyto
1,4,0,8,Kim,"Monday, 4 March 2024, 9:15\u202fAM",Rivers,Why?,0,0
2,4,1,3,Ada,"martes, 5 de marzo de 2024, 13:20",Re: Rivers,Silt,0,0
3,4,2,8,Kim,"Tuesday, 5 March 2024, 2:20 PM",Re: Rivers,See me,0,3`;

test("Moodle's forum leaves out private replies, and says that it knows no staff", async () => {
  expect((await read(MOODLE)).said).toMatch(/took nobody for staff/);
  const { course, studentIds, pairs, said } = await read(MOODLE, { staff: ['8'] });
  expect([course.posts.length, studentIds, pairs, said]).toEqual([2, ['3'], [], '']);
  expect(course.asOf).toBe(Date.UTC(2024, 2, 5, 13, 20));
  await expect(read(MOODLE.replace('userid', 'who'))).rejects.toThrow(/no column userid: Moodle/);
});

test("Moodle's log is events, by the ids in its descriptions", async () => {
  const { course, said } = await read(`Time,User full name,Affected user,Event name,Description
"5/03/24, 09:15",Ada,-,Post created,The user with id '3' has created the post with id '7' in it.
"5/03/24, 09:15",Ada,-,Post created,The user with id '3' has created the post with id '8' in it.
"6/03/24, 09:15:30",Ada,-,Course viewed,
"7/03/24, 09:15",-,Ada,User graded,The user with id '-1' updated the grade.`);
  expect(course.events.map(({ actorId, action }) => `${actorId} ${action}`)).toEqual([
    '3 discussion_entry',
    '3 discussion_entry',
    '3 course_viewed',
  ]);
  expect(course.asOf).toBe(Date.UTC(2024, 2, 6, 9, 15, 30));
  expect(said).toMatch(/day first/);
});

test("SuiteC's renamed actions earn their points", async () => {
  const actions = 'asset_add asset_like get_asset_like assignment_submit whiteboard_export';
  const rows = actions.split(' ').map((action) => `1,${action},2024-02-05 09:10:11.123456-08:00`);
  const { course } = await read(['user_id,action,date', ...rows].join('\n'));
  expect(engagementPoints(course).get('1')).toBe(37);
  expect(measureSociality(course).get('1')!.assetsAuthored).toBe(3);
});

const GRADEBOOK = `Student;ID;SIS Login ID;Midterm (71);Final Paper (72);Essays Final Score (Herbst);Final Score (Herbst)
;;;Manuelle Veröffentlichung;;;
    Points Possible;;;100,00;100,00;(schreibgeschützt);(schreibgeschützt)
Ito, Ada;3;ada;60,00;72,50;1,00;66,25
Roy, Cy;5;cy;B+;90,00;1,00;88,00
Student, Test;6;x;;;;`;

test('the gradebook gives grades, and as a roster the students who never posted', async () => {
  expect([...(await readGrades(save(GRADEBOOK), { warn() {} }))]).toEqual([
    ['3', { finalScore: 66.25, gradeGain: 12.5 }],
    ['5', { finalScore: 88, gradeGain: null }],
  ]);
  const roster = save(GRADEBOOK);
  expect((await read(MOODLE, { roster })).said).toMatch(/The roster lacks Kim \(8\)/);
  expect((await read(MOODLE, { roster, staff: ['8'] })).studentIds).toEqual(['3', '5']);
  const withRoles = save('user_id,role\n8,Teacher\n3,Student\n4,Student');
  expect(await read(MOODLE, { roster: withRoles })).toMatchObject({
    studentIds: ['3', '4'],
    said: '',
  });
});

describe('no silent misread of', () => {
  const file = (...texts: string[]) =>
    Papa.unparse([
      POSTS_HEADER.split(','),
      ...texts.map((text, n) => [n + 1, 't', '', `u${n}`, 'student', `2024-03-1${n}`, '', text]),
    ]);
  const answers = file('a', 'b', 'c', 'd');

  test('entries without their prompt', async () => {
    expect((await read(answers)).said).toMatch(/line 2: .*topic_id/);
    expect((await read(answers.replace('student', 'teacher'))).said).toBe('');
    const { course, pairs, said } = await read(answers.replace('thread_id', 'topic_id'));
    expect([course.posts.map(({ threadId }) => threadId).join(), pairs, said]).toEqual([
      '1,2,3,4',
      [],
      '',
    ]);
  });

  test('HTML, or text about it', async () => {
    const plain = ['<p> starts a paragraph', 'Use <b>bold</b> or <br>', 'a < b &amp; c > d'];
    const { course } = await read(file('<p class="x">Tom &amp; <b>Jo</b></p>', ...plain));
    expect(course.posts.map(({ text }) => text)).toEqual(['Tom & Jo', ...plain]);
  });

  test('a link, in a file that is otherwise HTML', async () => {
    const texts = ['<p>a</p>', '<p>b</p>', '<p>c</p>', 'See <a href="x">this</a>', 'The <p> tag'];
    const { course } = await read(file(...texts));
    expect(course.posts.map(({ text }) => text).slice(3)).toEqual(['See this', 'The <p> tag']);
  });

  test('a mistyped year', async () => {
    const { course, said } = await read(answers.replace('2024-03-11', '2099-03-11'));
    expect(course.asOf).toBe(Date.UTC(2024, 2, 13));
    expect(said).toMatch(/line 3: created_at "2099-03-11" is long after/);
    const late = await read(answers.replace('2024-03-11', '2025-03-11'));
    expect(late.course.asOf).toBe(Date.UTC(2025, 2, 11));
    expect(late.said).toMatch(/add --as-of 2024-03-13/);
    expect((await read(answers.replace('2024-03-11', '2004-03-11'))).said).toMatch(/long before/);
  });

  test('a mention that pandas has saved', async () => {
    const posts = `post_id,topic_id,parent_id,author_id,created_at,mention_ids
1,t,,7,2024-03-04,\n2,t,,8,2024-03-05,7.0`;
    expect((await read(posts)).pairs).toEqual(['8>7']);
  });

  test('a Markdown fence', async () => {
    expect(await readNotes(save('Here:\n```csv\ntext\nLearn R\n```\nEnjoy!'))).toEqual(['Learn R']);
  });

  test('an encoding', async () => {
    const bytes = iconv.encode(file('Привет'), 'koi8-r');
    expect((await read(bytes)).said).toMatch(/was read as \S+\. .*--encoding/);
    const { course, said } = await read(bytes, { encoding: 'koi8-r' });
    expect([course.posts[0]!.text, said]).toEqual(['Привет', '']);
    await expect(read(bytes, { encoding: 'runes' })).rejects.toThrow(/encoding "runes"/);
  });

  test('a zone that Kith does not know', () => {
    expect(parseTime('', '2024-07-01 9:00 PM AEST')).toBe(Date.UTC(2024, 6, 1, 11));
    expect(() => parseTime('', '2024-07-01 09:00 IST')).toThrow(/not a clear date/);
  });
});

test('an oversized file is refused by its size', async () => {
  const path = save(`${POSTS_HEADER}\n`);
  truncateSync(path, 100e6 + 1);
  await expect(readRecord([path])).rejects.toThrow(/over 100 MB, .* posts files/);
});
