import { WEEKDAYS } from '../../course/requirement-wording.ts';
import type { RequirementRule } from '../../course/settings.ts';
import { counted } from '../format/labels.ts';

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
