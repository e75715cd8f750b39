// Reads "post by Wednesday, and reply to two classmates by Sunday" out of English prompts.
import { greatest, groups } from 'd3-array';
import type { CourseOutline } from './course.ts';
import { plannedDiscussionsOf } from './discussions.ts';
import { memo } from './memo.ts';
import type { Topic } from './record.ts';
import type { RequirementRule } from './settings.ts';

/** In luxon's order: a weekday's number is its place here, from 1. */
export const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

// prettier-ignore
const NUMBERS: Record<string, number> = {
  a: 1, an: 1, another: 1, one: 1, once: 1, two: 2, twice: 2, three: 3, four: 4, five: 5, six: 6,
};

const NUMBER = String.raw`\b(one|two|three|four|five|six|[1-9])\b(?: \(\d\))?(?: ?(?:-|–|to|or) ?(?:\d|two|three|four|five))?`;
const REPLY = String.raw`\b(?:repl(?:y|ies|ying)|respon(?:d|ds|ding|ses?)|comment(?:s|ing)?|feedback)\b`;
const CLASSMATE = String.raw`(?:class ?mate|peer|student|colleague|member|other|people|person)`;
const COUNTS = [
  // "reply to at least two of your classmates"
  String.raw`${REPLY}.{0,40}?${NUMBER} (?:(?:of|the|your|other|different|fellow|group|more) ){0,4}(?:${CLASSMATE}|posts)`,
  // "two substantive replies", where "one response" alone may be the first post
  String.raw`${NUMBER} (?:[\w-]+ ){0,2}(?:replies|(?:responses?|reply|comments?)(?: posts?)? (?:to|on) .{0,25}${CLASSMATE})`,
  String.raw`${NUMBER} (?:[\w-]+ )?(?:peer|classmate) (?:response|reply|comment)`,
  String.raw`${REPLY} (?:at least )?(twice)`,
  String.raw`${REPLY} (?:to|on) (?:at least )?(an?|another) (?:fellow )?(?:class ?mate|peer|student)`,
].map((pattern) => new RegExp(pattern));
const ABOUT_REPLIES = new RegExp(
  String.raw`\breplies\b|${CLASSMATE}s? respon|${REPLY}.*${CLASSMATE}`,
);
const OPTIONAL =
  /\b(?:optional|if you (?:like|wish|want)|feel free|not required|no need|(?:do not|don['’]t) (?:need|have))/;
const DEADLINE =
  /\b(?:by|before|due|until|later than|deadline)\b.{0,40}?\b(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?|\b)/;
const CLAUSE_END = /(?<![ap]\.m|[ap])\.(?=\s|$)|(?<=[a-z]{2}[ap])\.|[;!?\n]|\b(?:and|then)\b/;

/** What a prompt asks for in so many words. Null if it names no deadline and no number of replies. */
export const ruleStatedIn = memo(({ text }: Topic): RequirementRule | null => {
  const rule: RequirementRule = { firstPostDay: null, replies: 0, repliesDay: null };
  for (const clause of text
    .toLowerCase()
    .replace(/[^\S\n]+/g, ' ')
    .split(CLAUSE_END)) {
    if (OPTIONAL.test(clause)) continue;
    const count = COUNTS.map((pattern) => pattern.exec(clause)?.[1]).find(Boolean);
    if (count && rule.replies === 0) rule.replies = NUMBERS[count] ?? Number(count);
    const dayName = DEADLINE.exec(clause)?.[1];
    if (!dayName) continue;
    const day = 1 + WEEKDAYS.findIndex((name) => name.toLowerCase().startsWith(dayName));
    if (count ?? ABOUT_REPLIES.test(clause)) rule.repliesDay ??= day;
    else if (rule.firstPostDay === null) rule.firstPostDay = day;
    else if (day !== rule.firstPostDay) rule.repliesDay ??= day;
  }
  if (rule.replies > 0) return rule;
  return rule.firstPostDay === null ? null : { ...rule, repliesDay: null };
});

/** The rule that most of the course's prompts state. It binds nobody until staff confirm it. */
export function proposeRule(course: CourseOutline): RequirementRule | null {
  const stated = plannedDiscussionsOf(course).flatMap(({ root }) => ruleStatedIn(root) ?? []);
  const alike = groups(stated, (rule) => JSON.stringify(rule)).map(([, same]) => same);
  // In a tie the later prompts decide: the first is often an introduction.
  return greatest(alike.reverse(), (same) => same.length)?.[0] ?? null;
}
