import { counted } from '../../course/counted.ts';
import type { Progress } from '../../course/progress.ts';
import type { Id } from '../../course/record.ts';
import { WEEKDAYS } from '../../course/requirement-wording.ts';
import type { RequirementRule } from '../../course/settings.ts';

export function repliesInWords(count: number): string {
  return counted(count, 'reply', 'replies');
}

/** "a first post by Wednesday, and 2 replies by Sunday" */
export function ruleInWords({ firstPostDay, replies, repliesDay }: RequirementRule): string {
  const by = (day: number | null): string => `by ${WEEKDAYS[(day ?? 0) - 1] ?? 'the due date'}`;
  if (replies === 0) return `a first post ${by(firstPostDay)}`;
  return firstPostDay === repliesDay
    ? `a first post and ${repliesInWords(replies)} ${by(repliesDay)}`
    : `a first post ${by(firstPostDay)}, and ${repliesInWords(replies)} ${by(repliesDay)}`;
}

export function discussionPath(id: Id): string {
  return `/discussions/${encodeURIComponent(id)}`;
}

export const EXEMPTION_LABELS: Record<NonNullable<Progress['exemption']>, string> = {
  excused: 'Excused',
  'joined-late': 'Joined later',
  unread: 'Could not be read',
};

/** Where a student stands, in a few words. `isRequired` is false where nothing is asked. */
export function statusInWords(progress: Progress, isRequired: boolean): string {
  const { exemption, status, owes, firstPost, replies } = progress;
  if (exemption) return EXEMPTION_LABELS[exemption];
  if (!isRequired) return owes ? 'Not posted' : 'Posted';
  if (owes === null) return status === 'late' ? 'Done late' : 'Done';
  if (owes === 'first-post')
    return firstPost.state === 'missed' ? 'No first post' : 'Not posted yet';
  const sofar = replies.state === 'missed' ? '' : ' so far';
  return `${replies.count} of ${repliesInWords(replies.required)}${sofar}`;
}
