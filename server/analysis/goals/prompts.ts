import type { CourseOutline } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import type { Id, Topic } from '../../course/record.ts';
import { discussionIdOf } from '../../course/threads.ts';

const GOALS = '(?:goals?|objectives|aspirations|intentions|hopes|ambitions)';
const PERSONAL = '(?:learning|course|personal|career|study|semester|term|smart|weekly)';
/** Not "your goal for this patient". */
const OF_ONES_OWN =
  '\\b(?! (?:for|in|with) (?!(?:\\w+ ){0,2}(?:course|class|term|semester|week|year|future|life|career|program|module|mooc)))';

const INVITING_TITLE = new RegExp(
  [
    'introduce (?:yourself|yourselves)',
    '(?:^|[:&–-] ?|\\b(?:and|student|class|course|\\d) )intro(?:duction)?s(?: (?:forum|discussion|thread))?(?:\\W*$| and (?!conclusions))',
    '(?:self|student|class|personal)[- ]intro',
    '^(?:(?:week|module|unit) ?[01]\\W+)?intro(?:duction)?(?: (?:forum|discussion|posts?))?\\W*$',
    'getting to know (?:you|each other|one another)',
    'meet (?:and greet|your (?:classmates|peers))',
    'ice[- ]?breaker',
    `\\b(?:your|my) (?:own )?(?:${PERSONAL} )?${GOALS}`,
    `\\b${PERSONAL} goals?\\b`,
    `^${GOALS}(?:\\W*$| for (?:the|this) (?:course|term|semester|week|class))`,
    'goal[- ]setting(?! theory)',
  ].join('|'),
  'i',
);

const INVITING_TEXT = new RegExp(
  [
    'introduce yourself',
    `(?:what (?:are|is)|share|post|describe|state|set|tell us(?: about)?) your (?:own )?(?:${PERSONAL} )?${GOALS}${OF_ONES_OWN}`,
    'what (?:do )?you (?:hope|want|would like) to (?:learn|get|gain|achieve)\\b[^.?!]{0,30}\\b(?:course|class|term|semester)',
  ].join('|'),
  'i',
);

function asksForGoals({ kind, title, text }: Topic): boolean {
  return kind === 'prompt' && (INVITING_TITLE.test(title) || INVITING_TEXT.test(text));
}

/**
 * The ids of staff prompts that seem to ask for goals. A group discussion is named by its root.
 * A topic that a student opened is never one, whatever its title.
 */
export function proposeGoalPrompts({ topics }: CourseOutline): Id[] {
  return proposedAmong(topics);
}

const proposedAmong = memo((topics: Topic[]): Id[] => [
  ...new Set(topics.filter(asksForGoals).map(discussionIdOf)),
]);
