// What a discussion asks of the class. `progress.ts` holds each student to it.
import { greatest, least } from 'd3-array';
import { DateTime } from 'luxon';
import { takesThreadedReplies } from './audience.ts';
import type { CourseOutline } from './course.ts';
import type { Discussion } from './discussions.ts';
import { memo } from './memo.ts';
import type { Deadlines } from './record.ts';
import { ruleStatedIn } from './requirement-wording.ts';
import type { RequirementRule } from './settings.ts';
import { isExcluded } from './threads.ts';
import { CURRENT_DISCUSSION } from './thresholds.ts';
import { DAY, MINUTE } from './time.ts';
import type { Time } from './time.ts';

/** A first post by one date, and some replies by another. The dates are those of most students. */
export interface Requirement extends Deadlines {
  source: 'checkpoints' | 'own' | 'rule';
  replies: number;
}

const requirementsOf = memo((course: CourseOutline) =>
  memo((discussion: Discussion): Requirement | null => {
    const asked = askedIn(course, discussion);
    const isPossible = !asked || discussion.topics.some(takesThreadedReplies);
    return isPossible ? asked : { ...asked, replies: 0, repliesDueAt: null };
  }),
);

/** From Canvas's checkpoints, else from what staff set for it, else from the course's rule. */
export function requirementOf(course: CourseOutline, discussion: Discussion): Requirement | null {
  return requirementsOf(course)(discussion);
}

function askedIn(course: CourseOutline, discussion: Discussion): Requirement | null {
  const { id, root } = discussion;
  const { ownRequirements, requirementRule } = course.settings;
  if (isExcluded(course, id)) return null;
  if (root.checkpoints) return { source: 'checkpoints', ...root.checkpoints };
  const own = ownRequirements.find(({ discussionId }) => discussionId === id);
  if (!own) return requirementRule && requirementUnder(course, requirementRule, discussion);
  const { required, firstPostDueAt, replies, repliesDueAt } = own;
  return required ? { source: 'own', firstPostDueAt, replies, repliesDueAt } : null;
}

/** Null for one that the rule does not cover, such as a standing place for questions. */
export function requirementUnder(
  { calendar }: CourseOutline,
  rule: RequirementRule,
  { root, opensAt }: Discussion,
): Requirement | null {
  if (root.dueAt === null && root.assignmentId === null && !ruleStatedIn(root)) return null;
  const at = (time: Time): DateTime => DateTime.fromMillis(time, { zone: calendar.timeZone });
  const { firstPostDueAt, repliesDueAt } =
    root.dueAt === null
      ? deadlinesAfter(rule, opensAt === null ? null : at(opensAt + DAY / 2))
      : deadlinesAround(rule, at(root.dueAt), opensAt);
  const { replies } = rule;
  return {
    source: 'rule',
    firstPostDueAt,
    replies,
    repliesDueAt: replies > 0 ? repliesDueAt : null,
  };
}

/** Canvas's one due date is the first post's in some courses, and the replies' in others. */
function deadlinesAround(
  { firstPostDay, repliesDay }: RequirementRule,
  due: DateTime,
  opensAt: Time | null,
): Deadlines {
  const dueAt = due.toMillis();
  if (firstPostDay === null || firstPostDay === due.weekday) {
    const isLater = repliesDay !== null && repliesDay !== due.weekday;
    return { firstPostDueAt: dueAt, repliesDueAt: isLater ? endOfNext(repliesDay, due) : dueAt };
  }
  const before = endOfNext(firstPostDay, due.minus({ days: 6 }));
  // In a short week the day may come before the discussion opens.
  return { firstPostDueAt: before > (opensAt ?? 0) ? before : dueAt, repliesDueAt: dueAt };
}

function deadlinesAfter(rule: RequirementRule, opening: DateTime | null): Deadlines {
  const firstPostDay = rule.firstPostDay ?? rule.repliesDay;
  if (opening === null || firstPostDay === null)
    return { firstPostDueAt: null, repliesDueAt: null };
  const firstPostDueAt = endOfNext(firstPostDay, opening);
  const first = DateTime.fromMillis(firstPostDueAt, { zone: opening.zone });
  return { firstPostDueAt, repliesDueAt: rule.repliesDay && endOfNext(rule.repliesDay, first) };
}

/** 11:59 pm on the first such weekday from `day` on. */
function endOfNext(weekday: number, day: DateTime): Time {
  const days = (weekday - day.weekday + 7) % 7;
  return (
    day
      .startOf('day')
      .plus({ days: days + 1 })
      .toMillis() - MINUTE
  );
}

/** When the last of it is due for most students: its requirement's date, or else Canvas's. */
export function endOf(course: CourseOutline, discussion: Discussion): Time | null {
  const requirement = requirementOf(course, discussion);
  return requirement?.repliesDueAt ?? requirement?.firstPostDueAt ?? discussion.root.dueAt;
}

/** Of some open discussions, the week's: those due next, else lately due, else lately opened. */
export function currentDiscussions(
  course: CourseOutline,
  discussions: Discussion[],
  now: Time,
  endOfEach = (discussion: Discussion): Time | null => endOf(course, discussion),
): Discussion[] {
  const { ahead, behind, opened, together } = CURRENT_DISCUSSION;
  const candidates = discussions.filter(({ id }) => !isExcluded(course, id));
  const ends = candidates.flatMap((discussion) => endOfEach(discussion) ?? []);
  const next = least(ends.filter((at) => at >= now));
  const nearest =
    next !== undefined && next - now <= ahead
      ? next
      : greatest(ends.filter((at) => at < now && now - at <= behind));
  const dueWith = (at: Time): Discussion[] =>
    candidates.filter((discussion) => {
      const end = endOfEach(discussion) ?? NaN;
      return Math.abs(end - at) <= together && end >= now === at >= now;
    });
  if (nearest !== undefined) return dueWith(nearest);

  const undated = candidates.filter((discussion) => endOfEach(discussion) === null);
  const latest = greatest(undated.reverse(), openedAt);
  if (latest && now - openedAt(latest) <= opened) return [latest];
  return next === undefined ? [] : dueWith(next);
}

const openedAt = ({ opensAt, root }: Discussion): Time => Math.max(opensAt ?? 0, root.createdAt);

/** The first time after `now` at which `currentDiscussions` may give others. Null if it never will. */
export function currentUntil(
  course: CourseOutline,
  discussions: Discussion[],
  now: Time,
): Time | null {
  const { ahead, behind, opened } = CURRENT_DISCUSSION;
  const times = discussions.flatMap((discussion) => {
    const end = endOf(course, discussion);
    return end === null
      ? openedAt(discussion) + opened + 1
      : [end - ahead, end + 1, end + behind + 1];
  });
  return least(times.filter((at) => at > now)) ?? null;
}
