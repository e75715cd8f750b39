import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { DateTime } from 'luxon';
import Papa from 'papaparse';
import { courseAt } from '../../server/course/course.ts';
import { toCsv } from '../../server/files/csv-out.ts';
import { readGrades } from '../../server/files/grades.ts';
import { readNotes } from '../../server/files/notes.ts';
import { readRecord } from '../../server/files/read-record.ts';
import { parseTime } from '../../server/files/times.ts';
import { UserError } from '../../server/system/user-error.ts';
import { POSTS_HEADER, useFiles } from './support.ts';

const { save, courseFrom } = useFiles();
const read = async (content: string | Uint8Array, options = {}) => ({
  ...(await readRecord([save(content)], options)).record,
  name: '',
});

const HEADER = POSTS_HEADER.split(',');
const ROWS = [
  ['1', 't1', '', 'ada', 'student', '2024-03-04T09:15:00Z', 'Café', 'Voilà, "très" bien; à la fin'],
  ['2', 't1', '1', 'ben', 'student', '2024-03-04T09:15:00Z', '', 'Deux lignes\nde côté, déjà été'],
  ['3', 't2', '', 'eve', 'instructor', '2024-03-11T18:00:00Z', 'Week 2', ''],
  ['4', 't2', '', 'ada', 'student', '2024-03-14T07:45:00Z', '', 'Done'],
  ['5', 't2', '4', '', '', '2024-03-20T23:59:00Z', '', 'Who am I'],
];
const stringify = (rows: string[][], options = {}) =>
  `${Papa.unparse(rows, { newline: '\n', ...options })}\n`;
const CLEAN = stringify([HEADER, ...ROWS]);

describe('a posts file', () => {
  test('becomes open threads, with each person enrolled from their first row', async () => {
    const { posts, topics, people } = await read(CLEAN);
    expect(posts.map(({ id, parentId, authorId }) => [id, parentId, authorId])).toEqual([
      ['1', null, 'ada'],
      ['2', '1', 'ben'],
      ['3', null, 'eve'],
      ['4', '3', 'ada'],
      ['5', '4', null],
    ]);
    expect(posts.map(({ text }) => text)).toEqual(ROWS.map((row) => row[7]));
    expect(topics.map(({ id, kind, title }) => [id, kind, title])).toEqual([
      ['t1', 'open', 'Café'],
      ['t2', 'open', 'Week 2'],
    ]);
    expect(people.map(({ id, role, enrolments }) => [id, role, enrolments[0]!.from])).toEqual([
      ['ada', 'student', Date.UTC(2024, 2, 4, 9, 15)],
      ['ben', 'student', Date.UTC(2024, 2, 4, 9, 15)],
      ['eve', 'staff', Date.UTC(2024, 2, 11, 18)],
    ]);
  });

  const separated = (delimiter: string) => stringify([HEADER, ...ROWS], { delimiter });
  const dated = (format: string) =>
    CLEAN.replace(/2024\S+?Z/g, (iso) =>
      DateTime.fromISO(iso, { zone: 'UTC', locale: 'en' }).toFormat(format),
    );
  test.each<[string, string | Uint8Array]>([
    ['semicolons', separated(';')],
    ["Excel's sep= line", `sep=|\n${separated('|')}`],
    ['tabs in UTF-16', iconv.encode(separated('\t'), 'utf-16')],
    ['Windows-1252', iconv.encode(CLEAN, 'windows-1252')],
    ['a byte-order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    ['decomposed accents', CLEAN.normalize('NFD')],
    ['title rows and empty rows', `Forum export, "spring\n\n${CLEAN},,,,,,,\n\n`],
    ['a retyped header', CLEAN.replace('post_id,thread_id', 'Post ID , threadId')],
    ['reordered columns', stringify([HEADER, ...ROWS].map((row) => ['extra', ...row].reverse()))],
    ['reversed and repeated rows', stringify([HEADER, ...ROWS.toReversed(), HEADER, ...ROWS])],
    [
      "pandas's ids and R's empty cells",
      CLEAN.replace('t1,1,', 't1,1.0,').replace('t2,,ada', 't2,NA,ada'),
    ],
    ["R's round ids", CLEAN.replace('t1,1,', 't1,1e+00,')],
    ['0 for no parent', CLEAN.replace('t2,,ada', 't2,0,ada')],
    ['American dates', dated('M/d/yy h:mm a')],
    ['British dates', dated('dd/MM/yyyy HH:mm')],
    ['mail dates', dated(`'"'EEE, d MMM yyyy HH:mm:ss 'GMT"'`)],
    ['Unix time', dated('X')],
  ])('reads the same with %s', async (_, content) => {
    expect(await read(content)).toEqual(await read(CLEAN));
  });

  test.each<[string | Uint8Array, RegExp]>([
    [CLEAN.replace('03-14T', '02-30T'), /line 6: created_at "2024-02-30T07:45:00Z" is not a date/],
    [CLEAN.replace('instructor', 'wizard'), /line 5: role "wizard"/],
    [CLEAN.replace('eve', 'ada'), /line 5: "ada" has another role in .*line 2/],
    [CLEAN.replace('4,t2,,', '1,t2,,'), /line 6: post_id "1" also names a different post/],
    [CLEAN.replace('4,t2,,', '4,,,'), /line 6: thread_id is empty/],
    [CLEAN.replace('ben', '1.23457E+17'), /line 3: author_id .* rounded by a spreadsheet/],
    [CLEAN.replace('Done', 'Done, at last'), /line 6: the row has 9 cells/],
    [CLEAN.replace('Done', '"Done'), /line 6: a quoted cell is not closed/],
    [CLEAN.replace('1,t1,,', '1,t1,2,'), /answers one of its own replies/],
    [CLEAN.replace('created_at', 'whenever'), /no column created_at/],
    [CLEAN.replace('title', 'Text'), /two columns named text/],
    [POSTS_HEADER, /no rows/],
    ['', /is empty/],
    [CLEAN + '1,2,,4,5,"6\n"""\n'.repeat(199_996), /over 200,000 rows/],
    [Buffer.from('PK\x03\x04\x00\x00'), /save it as "CSV UTF-8"/],
  ])('is refused with the place and cause (%#)', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  test('never makes up an exchange for a reply to a missing post', async () => {
    const { record, warnings } = await readRecord([save(CLEAN.replace('t1,1,', 't1,99,'))]);
    expect(record.posts[1]!.parentId).toBe('99');
    expect(warnings).toEqual([expect.stringMatching(/line 3: parent_id "99" is not in the file/)]);
  });

  test('keeps goal notes apart from threads', async () => {
    const { posts, goalNotes } = await read(
      `${POSTS_HEADER},kind\nn1,,,ada,student,2024-03-04,,Learn R,Goal note`,
    );
    expect(posts).toEqual([]);
    expect(goalNotes).toEqual([
      { id: 'n1', authorId: 'ada', createdAt: Date.UTC(2024, 2, 4), text: 'Learn R' },
    ]);
  });

  test('gives the same course at a time whether or not later rows are there', async () => {
    for (const count of [2, 3, 4]) {
      const asOf = Date.parse(ROWS[count - 1]![5]!);
      const earlier = await read(stringify([HEADER, ...ROWS.slice(0, count)]));
      expect(courseAt(await read(CLEAN), asOf)).toEqual(courseAt(earlier, asOf));
    }
  });

  test('is read or refused, but never crashes, whatever is typed into it', async () => {
    const typo = fc.oneof(
      fc.constantFrom('"', ',', '\n', ';', '\0', '__proto__'),
      fc.string({ unit: 'binary' }),
    );
    await fc.assert(
      fc.asyncProperty(fc.nat(CLEAN.length), fc.nat(30), typo, async (at, cut, typed) => {
        await read(CLEAN.slice(0, at) + typed + CLEAN.slice(at + cut)).catch((error) =>
          expect(error).toBeInstanceOf(UserError),
        );
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe('times', () => {
  test('survive any common spelling, offset and zone', () => {
    const zones = fc.constantFrom('UTC', 'America/New_York', 'Asia/Kathmandu');
    const formats = fc.constantFrom(
      "yyyy-MM-dd'T'HH:mm:ssZZ",
      'yyyy-MM-dd HH:mm:ss.SSS ZZZ',
      'd.M.yyyy H:mm:ssZ',
      'MMMM d, yyyy h:mm:ss a ZZ',
      'x',
    );
    fc.assert(
      fc.property(
        fc.integer({ min: 1.1e9, max: 2.1e9 }),
        zones,
        formats,
        (seconds, zone, format) => {
          const written = DateTime.fromSeconds(seconds, { zone, locale: 'en' }).toFormat(format);
          expect(parseTime('--as-of', written)).toBe(1000 * seconds);
        },
      ),
      { seed: 2, numRuns: 200 },
    );
  });

  test("without an offset are read in the course's zone, across a change of the clocks", () => {
    const options = { timeZone: 'America/New_York' };
    expect(parseTime('', '2024-03-10 01:30', options)).toBe(Date.UTC(2024, 2, 10, 6, 30));
    expect(parseTime('', '2024-03-10 03:30', options)).toBe(Date.UTC(2024, 2, 10, 7, 30));
    expect(parseTime('', '45361.5', options)).toBe(Date.UTC(2024, 2, 10, 16));
    expect(() => parseTime('', '2024-03-10', { timeZone: 'Mars' })).toThrow(/not a time zone/);
  });

  test('are read as luxon reads them, on every kind of clock', () => {
    const zones = fc.constantFrom('America/New_York', 'Europe/Dublin', 'Asia/Kathmandu');
    const formats = fc.constantFrom(
      ...["yyyy-MM-dd'T'HH:mm", 'yyyy-MM-dd H:mm:ss.SSS', "MMM d, yyyy 'at' h:mma"],
      ...["yyyyMMdd'T'HHmmss", "yyyyMMdd'T'HHmmssZZZ", "yyyy-MM-dd'T'HH:mm:ssZZ'['z']'"],
    );
    // The clocks go forward on 10 March in New York, and on the 31st in Dublin.
    const days = fc.constantFrom(Date.UTC(2024, 2, 10), Date.UTC(2024, 2, 31));
    fc.assert(
      fc.property(days, fc.nat(86_400), zones, formats, (day, seconds, zone, format) => {
        const options = { zone, locale: 'en' };
        const written = DateTime.fromMillis(day + 1001 * seconds, options).toFormat(format);
        expect(parseTime('', written, { timeZone: zone })).toBe(
          DateTime.fromFormat(written, format, options).toMillis(),
        );
      }),
      { seed: 3, numRuns: 200 },
    );
  });

  test('are not guessed when day and month could be swapped', async () => {
    const file = 'user_id,action,date\n1,like,01/02/2024 10:00';
    await expect(read(file)).rejects.toThrow(/line 2: date "01\/02\/2024 10:00" .*--date-order/);
    expect((await read(file, { dateOrder: 'dmy' })).events[0]!.at).toBe(Date.UTC(2024, 1, 1, 10));
    await expect(read(`${file}\n1,like,13/02/2024\n1,like,02/13/2024`)).rejects.toThrow(/line 4/);
  });
});

describe('an events file', () => {
  const SUITEC = `user_id,user_name,action,date,score,running_total
42,"Okafor, Ada",like,2016-02-22T23:19:00-08:00,1,1
42,"Okafor, Ada",like,2016-02-22T23:19:00-08:00,1,2
7,Ben Ito,add_asset,2016-02-21T08:00:00-08:00,5,5`;

  test('keeps two likes in one second, and counts overlapping exports once', async () => {
    const { events, people } = await courseFrom(SUITEC, SUITEC);
    expect(events.map(({ action }) => action)).toEqual(['add_asset', 'like', 'like']);
    expect(events[1]!.at).toBe(Date.UTC(2016, 1, 23, 7, 19));
    expect(people.map(({ name }) => name)).toEqual(['Okafor, Ada', 'Ben Ito']);
  });

  test("joins a posts file by name, where SuiteC's ids are its own", async () => {
    const posts = `${POSTS_HEADER},author_name\n1,t,,7,student,2016-02-20,,,Ada Okafor`;
    const { events } = await courseFrom(SUITEC, posts);
    expect(events.map(({ actorId }) => actorId)).toEqual(['suitec-7', '7', '7']);
  });

  test('joins a roster by name too, so that nobody is in the class twice', async () => {
    const roster = save('id,name\n7,Ada Okafor\n8,Ben Ito\n9,Cy Young');
    const { people, events } = await read(SUITEC, { roster });
    expect(people.map(({ id }) => id)).toEqual(['7', '8', '9']);
    expect(events.map(({ actorId }) => actorId)).toEqual(['8', '7', '7']);
  });

  test('goes by its ids where only a namesake has another', async () => {
    const events = ['1,Ada', '2,Ben', '3,Jo Li', '5,'].map((who) => `${who},like,2016-02-22`);
    const posts = ['1,Ada', '2,Ben', '4,Jo Li', '5,Eve'].map(
      (who, n) => `${who},${n},t,,2016-02-20`,
    );
    const { people } = await courseFrom(
      ['user_id,user_name,action,date', ...events].join('\n'),
      ['author_id,author_name,post_id,thread_id,parent_id,created_at', ...posts].join('\n'),
    );
    expect(people.map(({ id }) => id)).toEqual(['1', '2', '3', '4', '5']);
  });
});

describe('other files', () => {
  test('notes keep their text and order', async () => {
    const note = fc
      .string({ unit: fc.constantFrom(...'ab ,;"\n\té目') })
      .map((text) => text.trim());
    await fc.assert(
      fc.asyncProperty(fc.array(note), async (notes) => {
        const rows = [['id', 'text'], ...notes.map((text, row) => [row, text])];
        expect(await readNotes(save(toCsv(rows)))).toEqual(notes);
      }),
      { seed: 3, numRuns: 50 },
    );
    expect(await readNotes(save('Text\nFirst, R\n""\n\nthen Python'))).toEqual([
      'First, R',
      '',
      'then Python',
    ]);
  });

  test('grades may have decimal commas, percent signs and gaps', async () => {
    const file =
      'Student;ID;Midterm;Final paper;Final Score\nPoints Possible;;;;(read only)\nA;1;80;77,5;87,125 %\nB;2;EX;90;91,5';
    expect([...(await readGrades(save(file)))]).toEqual([
      ['1', { finalScore: 87.125, gradeGain: -2.5 }],
      ['2', { finalScore: 91.5, gradeGain: null }],
    ]);
    await expect(readGrades(save('user_id,final_score\n1,"1,250"'))).rejects.toThrow(
      /line 2: final_score "1,250"/,
    );
  });

  test('a spreadsheet never runs exported text', () => {
    expect(toCsv([['=1+1', -1, 'a;=2', null]])).toBe('\ufeff"\'=1+1",-1,"a;=2",\r\n');
    for (const start of '=+-@\t\r＝＋－＠')
      expect(toCsv([[`${start}1\n2`]])).toBe(`\ufeff"'${start}1\n2"\r\n`);
  });
});
