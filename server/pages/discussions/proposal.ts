import type { Discussion } from '../../course/discussions.ts';
import { proposeRule } from '../../course/requirement-wording.ts';
import { requirementOf, requirementUnder } from '../../course/requirements.ts';
import type { CourseSettings, RequirementRule } from '../../course/settings.ts';
import { isExcluded } from '../../course/threads.ts';
import type { Staff } from '../scope/staff.ts';
import { courseNow } from './grid.ts';
import { ruleInWords } from './words.ts';

/** What the form starts from when the prompts state nothing. */
export const USUAL_RULE: RequirementRule = { firstPostDay: null, replies: 2, repliesDay: null };

/** Finishes "someone else chose…", and differs for every choice. */
export function ruleChoiceOf({
  requirementRule,
  ruleDeclined,
}: Pick<CourseSettings, 'requirementRule' | 'ruleDeclined'>): string {
  if (requirementRule) return ruleInWords(requirementRule);
  return ruleDeclined ? 'to use no rule' : 'nothing yet';
}

export interface Proposal {
  /** For `changesIn`. */
  drawn: string;
  /** Null if the prompts state none. */
  stated: { rule: RequirementRule; words: string } | null;
}

/** Null unless the reader can choose a rule, has not, and it would bear on one of these. */
export function proposalFor(staff: Staff, discussions: Discussion[]): Proposal | null {
  const { requirementRule, ruleDeclined, ownRequirements } = staff.stored.settings;
  if (requirementRule || ruleDeclined || staff.scope.limited || staff.session.readOnly) return null;
  const course = courseNow(staff);
  const isUndecided = (discussion: Discussion): boolean =>
    !requirementOf(course, discussion) &&
    !isExcluded(course, discussion.id) &&
    !ownRequirements.some(({ discussionId }) => discussionId === discussion.id) &&
    requirementUnder(course, USUAL_RULE, discussion) !== null;
  if (!discussions.some(isUndecided)) return null;
  const rule = proposeRule(course);
  return {
    drawn: JSON.stringify({ choice: ruleChoiceOf(staff.stored.settings) }),
    stated: rule && { rule, words: ruleInWords(rule) },
  };
}
