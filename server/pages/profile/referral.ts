import { summaryOf } from '../../actions/published/load.ts';
import { counted } from '../../course/counted.ts';
import type { Person } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { LabelledFlag } from '../follow-ups/state.ts';
import { sectionNames } from '../format/labels.ts';
import type { Staff } from '../scope/staff.ts';
import type { HistoryEntry } from './history.ts';

interface ReferralFacts {
  flags: LabelledFlag[];
  /** Newest first. */
  history: HistoryEntry[];
  lastSeenAt: Time | undefined;
}

/**
 * Plain text for an adviser, about a student who is still flagged after a contact came to nothing.
 * It leaves the course, so it holds only what was observed: no risk, no note, nobody's posts.
 */
export function referralFor(staff: Staff, student: Person, facts: ReferralFacts): string | null {
  const { stored, course, summaries, dates } = staff;
  const { flags, history, lastSeenAt } = facts;
  const contacts = history.flatMap(({ followUp, message }) =>
    followUp?.kind === 'contacted' ? { ...followUp, subject: message?.subject } : [],
  );
  const judged = contacts.find(({ outcome }) => outcome !== 'waiting');
  if (flags.length === 0 || judged?.outcome !== 'not-reconnected') return null;

  const { posts, given, received } = summaryOf(summaries, student.id).participation;
  const sections = sectionNames(staff, student).join(', ');
  const observed = [
    ...flags.map(({ reason }) => reason),
    `In the course so far: ${counted(posts, 'post')}, ${counted(given, 'answer')} to classmates and ${received} from them`,
    ...(lastSeenAt ? [`Last seen in the course on ${dates.day(lastSeenAt)}`] : []),
  ];
  const tried = contacts.toReversed().map(({ at, staffName, subject }) => {
    const how = subject === undefined ? 'contacted' : `sent the Canvas message “${subject}”`;
    return `${dates.day(at)}: ${how}${staffName ? ` by ${staffName}` : ''}`;
  });
  return [
    `${student.name}, ${stored.name}${sections ? ` (${sections})` : ''}`,
    `\nIn the course’s discussions, as of ${dates.moment(course.asOf)}:`,
    ...observed.map((line) => `- ${line}`),
    '\nContact so far:',
    ...tried.map((line) => `- ${line}`),
    `\nTwo weeks of class after the contact on ${dates.day(judged.at)}, they had not reconnected.`,
  ].join('\n');
}
