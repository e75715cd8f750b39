// Passes recorded Canvas replies through the client's own parsers. It prints no value from them.
//
//   npm run recordings -- FOLDER
//
// Each .json file is `{ request: { path }, status, headers?, body }`.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rollups } from 'd3-array';
import { z } from 'zod';
import { assignToReply } from '../server/canvas/assign-to.ts';
import { assignmentRow } from '../server/canvas/assignment-row.ts';
import { nextQueryOf } from '../server/canvas/client.ts';
import { termReply } from '../server/canvas/course-access.ts';
import { courseReply } from '../server/canvas/course-details.ts';
import { enrolmentRow, sectionRow } from '../server/canvas/enrolments.ts';
import { entryRow, viewReply } from '../server/canvas/entries.ts';
import { fitted } from '../server/canvas/fitting.ts';
import { groupRow, membershipRow } from '../server/canvas/groups.ts';
import { userRow } from '../server/canvas/identities.ts';
import { itemRow, moduleRow } from '../server/canvas/modules.ts';
import { pageRow, revisionRow } from '../server/canvas/page-edits.ts';
import { reviewRow } from '../server/canvas/peer-reviews.ts';
import { submissionRow } from '../server/canvas/submissions.ts';
import { topicRow } from '../server/canvas/topic-list.ts';

/** By the end of the path, so that another route with the same rows is covered too. */
const PARSERS: [RegExp, z.ZodType][] = [
  [/courses\/[^/]+$/, courseReply],
  [/terms\/[^/]+$/, termReply],
  [/enrollments$/, enrolmentRow],
  [/users$/, userRow],
  [/sections$/, sectionRow],
  [/groups$/, groupRow],
  [/memberships$/, membershipRow],
  [/discussion_topics(\/\d+)?$/, topicRow],
  [/view$/, viewReply],
  [/entry_list$/, entryRow],
  [/date_details$/, assignToReply],
  [/modules$/, moduleRow],
  [/items$/, itemRow],
  [/pages$/, pageRow],
  [/revisions$/, revisionRow],
  [/assignments$/, assignmentRow],
  [/submissions$/, submissionRow],
  [/peer_reviews$/, reviewRow],
];

/** The keys under which a row holds rows that have a parser of their own. */
const NESTED = new Map<z.ZodType, [string, z.ZodType][]>([
  [userRow, [['enrollments', enrolmentRow]]],
  [
    viewReply,
    [
      ['view', entryRow],
      ['new_entries', entryRow],
    ],
  ],
  [entryRow, [['replies', entryRow]]],
]);

const recording = z.object({
  request: z.object({ path: z.string() }),
  status: z.int(),
  headers: z.record(z.string(), z.string()).nullish(),
  body: z.unknown(),
});

const folder = process.argv[2] ?? '';
const names = folder === '' ? [] : listRecordings(folder);
if (names.length === 0) {
  console.error('Give a folder that holds recorded replies as .json files.');
  process.exit(2);
}
for (const name of names) {
  const { summary, faults } = checkFile(join(folder, name));
  console.log(`${faults.length > 0 ? 'FAIL' : 'ok  '}  ${name}: ${summary}`);
  for (const [fault, count] of rollups(faults, (same) => same.length, String))
    console.log(`        ${count} x ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}

function listRecordings(path: string): string[] {
  try {
    return readdirSync(path).filter((name) => name.endsWith('.json'));
  } catch {
    return [];
  }
}

function checkFile(path: string): { summary: string; faults: string[] } {
  try {
    return check(recording.parse(JSON.parse(readFileSync(path, 'utf8'))));
  } catch (error) {
    const isShape = error instanceof SyntaxError || error instanceof z.ZodError;
    return { summary: 'not read', faults: [isShape ? 'not a recording' : String(error)] };
  }
}

function check({ request, status, headers, body }: z.infer<typeof recording>): {
  summary: string;
  faults: string[];
} {
  const parser = PARSERS.find(([ending]) => ending.test(request.path))?.[1];
  if (!parser || status !== 200)
    return {
      summary: 'not checked',
      faults: [parser ? `HTTP ${status}` : 'Kith reads no such route'],
    };
  const faults: string[] = [];
  const queue = [body].flat().map((row): [unknown, z.ZodType] => [row, parser]);
  for (const [row, schema] of queue) {
    fitted(schema, row, ({ field, expected, found, lost }) => {
      faults.push(`${field || 'the row'}: expected ${expected}, found ${found}; loses the ${lost}`);
    });
    for (const [key, inner] of NESTED.get(schema) ?? []) {
      const rows: unknown = Reflect.get(Object(row) as object, key);
      if (Array.isArray(rows)) for (const each of rows) queue.push([each, inner]);
    }
  }
  const link = Object.entries(headers ?? {}).find(([key]) => key.toLowerCase() === 'link')?.[1];
  const next = nextQueryOf(
    { headers: { link } },
    new URL(request.path, 'https://canvas.example.edu'),
  );
  const paging = link === undefined ? '' : next ? ', and a next page' : ', on the last page';
  return { summary: `${queue.length} ${queue.length === 1 ? 'row' : 'rows'}${paging}`, faults };
}
