// A course with every complication that bears on a requirement, and a count made from the world itself.
import { DateTime } from 'luxon';
import { DAY, MINUTE } from '../../server/course/time.ts';
import { createChance } from '../../server/demo/sample/chance.ts';
import { topicDatesFor } from '../../server/demo/world/access.ts';
import { datesFor, override } from '../../server/demo/world/assigning.ts';
import { grade } from '../../server/demo/world/coursework.ts';
import { deleteEntry, post } from '../../server/demo/world/discussions.ts';
import { idsWithRole } from '../../server/demo/world/roster.ts';
import type { SimCourse, SimTopic } from '../../server/demo/world/types.ts';

export const weeklyTopics = (course: SimCourse) =>
  [...course.topics.values()].filter(
    ({ title, root, assigning }) =>
      /^Week \d/.test(title) && !root && assigning.unlockAt! <= course.world.clock.now(),
  );

export function complicate(course: SimCourse, teacherId: string, seed: number) {
  const chance = createChance(seed);
  const some = (count: number) => chance.shuffled(idsWithRole(course, 'student')).slice(0, count);
  for (const root of weeklyTopics(course)) {
    const { assignment, assigning } = root;
    const ids = some(2);
    const days = chance.pick([1, 3, 9]);
    for (const dated of assignment!.checkpoints ?? [assigning]) {
      const dueAt = plusDays(course, dated.dueAt!, days);
      const { unlockAt, lockAt } = dated;
      dated.overrides.push(
        override(course, { kind: 'students', ids }, { dueAt, unlockAt, lockAt }),
      );
    }
    grade(assignment!, some(1)[0]!, 'excused');
    for (const topic of [root, ...root.children]) {
      for (const entry of [...topic.entries.values()]) {
        const reply = { parentId: entry.id, text: 'One more thing.', at: entry.createdAt + 1000 };
        if (chance.happens(0.1)) deleteEntry(topic, entry.id);
        else if (chance.happens(0.11)) post(topic, { ...reply, authorId: entry.authorId });
        else if (chance.happens(0.12)) {
          const { id } = post(topic, { ...reply, authorId: teacherId });
          post(topic, { ...reply, parentId: id, authorId: entry.authorId, at: reply.at + 1000 });
        }
      }
    }
  }
}

const plusDays = ({ timeZone: zone }: SimCourse, at: number, days: number) =>
  DateTime.fromMillis(at, { zone }).plus({ days }).toMillis();

/** Under the sample's rule: two replies by the due date, and the first post two days before. */
export function countFromWorld(root: SimTopic, studentId: string, now: number) {
  const { course, assignment } = root;
  const studentIds = new Set(
    [...course.enrolments].filter(([, rows]) => rows[0]!.role === 'student').map(([id]) => id),
  );
  const entries = [root, ...root.children].flatMap((topic) =>
    [...topic.entries.values()]
      .filter(({ deleted }) => !deleted)
      .map((entry) => ({ ...entry, parent: topic.entries.get(entry.parentId!) })),
  );
  entries.sort((a, b) => a.createdAt - b.createdAt);
  const own = entries.filter(({ authorId }) => authorId === studentId);
  const first = own.find(({ parent }) => !parent);
  const replies = own.filter(
    ({ parent }) =>
      parent &&
      (parent.deleted || (parent.authorId !== studentId && studentIds.has(parent.authorId!))),
  );
  const received = entries.filter(
    ({ parent, authorId }) =>
      parent?.authorId === studentId &&
      !parent.deleted &&
      authorId !== studentId &&
      studentIds.has(authorId!),
  );

  const [firstDue, repliesDue] =
    assignment!.checkpoints?.map((checkpoint) => datesFor(course, checkpoint, studentId)!.dueAt!) ??
    [-2, 0].map((days) => plusDays(course, topicDatesFor(root, studentId)!.dueAt!, days));
  const noticeEnds = course.enrolments.get(studentId)![0]!.createdAt + 2 * DAY;
  const steps = [
    [first?.createdAt, firstDue! < noticeEnds ? repliesDue! : firstDue!],
    [replies[1]?.createdAt, repliesDue!],
  ] as const;
  const isDone = steps.every(([at]) => at !== undefined);
  const isExcused = assignment!.submissions.get(studentId)?.excused;
  const isLate = ([at, due]) => at !== undefined && at >= due + MINUTE;
  const isMissed = ([at, due]) => at === undefined && now >= due + MINUTE;
  let status = steps.some(isMissed) ? 'missed' : 'due';
  if (isDone) status = steps.some(isLate) ? 'late' : 'on-time';
  if (isExcused || repliesDue! < noticeEnds) status = isDone ? 'on-time' : 'exempt';
  return {
    status,
    firstPostAt: first?.createdAt ?? null,
    replies: replies.length,
    received: received.length,
    words: own.flatMap(({ text }) => text.split(/\s+/)).length,
  };
}
