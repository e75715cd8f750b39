import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { range } from 'd3-array';
import Papa from 'papaparse';
import { raiseFlags } from '../../server/analysis/flags/flags.ts';
import { fitRisk } from '../../server/analysis/flags/risk.ts';
import weights from '../../server/analysis/flags/weights.json' with { type: 'json' };
import { courseAt } from '../../server/course/course.ts';
import { emptyRecord } from '../../server/course/record.ts';
import type { CourseRecord } from '../../server/course/record.ts';
import { DAY, MINUTE, WEEK } from '../../server/course/time.ts';
import { readRecord } from '../../server/files/read-record.ts';
import { post, START, student, topic } from '../course/records.ts';

export function attentionAt(record: CourseRecord, asOf: number) {
  const course = courseAt(record, asOf);
  return raiseFlags(course, fitRisk(course, weights));
}

export function reasonsAt(record: CourseRecord, asOf: number) {
  const { students } = attentionAt(record, asOf);
  return Object.fromEntries(
    [...students].flatMap(([id, { flags }]) =>
      flags.map(({ kind, reason }) => [`${id} ${kind}`, reason]),
    ),
  );
}

async function readRows(rows: object[]): Promise<CourseRecord> {
  const folder = await mkdtemp(join(tmpdir(), 'kith-flags-'));
  try {
    await writeFile(join(folder, 'course.csv'), Papa.unparse(rows));
    return (await readRecord([join(folder, 'course.csv')])).record;
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** What is left in a posts file: no roster, due dates, groups, visits, time zone or declared break. */
export function asPostsFile(record: CourseRecord, threads: 'prompts' | 'entries') {
  const staff = new Set(record.people.filter(({ role }) => role === 'staff').map(({ id }) => id));
  const used = new Set(record.posts.map(({ topicId }) => topicId));
  const prompts = record.topics.filter(
    ({ id, kind }) => threads === 'prompts' && kind === 'prompt' && used.has(id),
  );
  const row = (
    id: string,
    thread: string,
    parent: string | null,
    author: string | null,
    at: number,
  ) => ({
    post_id: id,
    thread_id: thread,
    parent_id: parent,
    author_id: author,
    role: staff.has(author!) ? 'instructor' : 'student',
    created_at: new Date(at).toISOString(),
  });
  return readRows([
    ...prompts.map(({ id, audience, createdAt }) =>
      row(`prompt-${id}`, id, null, [...staff][0]!, audience.rules[0]?.opensAt ?? createdAt),
    ),
    ...record.posts.map(({ id, topicId, threadId, parentId, authorId, createdAt }) =>
      row(id, threads === 'prompts' ? topicId : threadId, parentId, authorId, createdAt),
    ),
  ]);
}

export const at = (week: number, day = 0) => START + week * WEEK + day * DAY;
export const IDS = range(20).map((index) => `s${index}`);

interface Habits {
  weeks?: number;
  posts?: (id: string, week: number) => boolean;
  /** Whether one student, who posts that week, would answer another. */
  answers?: (id: string, authorId: string, week: number) => boolean;
  inGroups?: (week: number) => boolean;
}

/** Twenty students who post on Tuesday and answer two classmates on Friday, due on Sunday night. */
export function tidyClass(habits: Habits = {}): CourseRecord {
  const { weeks = 8, posts = () => true, answers = () => true, inGroups = () => false } = habits;
  const groups = range(4).map((g) => ({
    id: `g${g}`,
    name: `g${g}`,
    setId: 'set',
    memberIds: IDS.slice(5 * g, 5 * g + 5),
  }));
  const record = { ...emptyRecord(), groups, people: IDS.map((id) => student(id)) };
  record.calendar = { timeZone: 'UTC', startAt: START, endAt: at(14) };
  for (const week of range(weeks)) {
    const root = `w${week}`;
    const due = { dueAt: at(week + 1) - MINUTE, assignmentId: root };
    const rules = [{ to: { kind: 'everyone' as const }, opensAt: at(week), closesAt: null }];
    for (const group of inGroups(week) ? groups : [null]) {
      const topicId = group ? `${root}-${group.id}` : root;
      record.topics.push(
        topic(topicId, { rules }, { ...due, group: group && { id: group.id, rootTopicId: root } }),
      );
      const writers = (group?.memberIds ?? IDS).filter((id) => posts(id, week));
      writers.forEach((id, index) => {
        record.posts.push(post(`${root}-${id}`, id, at(week, 1.5), { topicId }));
        const others = [...writers.slice(index + 1), ...writers.slice(0, index)];
        for (const authorId of others.filter((other) => answers(id, other, week)).slice(0, 2)) {
          const parentId = `${root}-${authorId}`;
          record.posts.push(
            post(`${parentId}-${id}`, id, at(week, 4.5), { topicId, threadId: parentId, parentId }),
          );
        }
      });
    }
  }
  return record;
}
