import type { CourseChoices, CourseFacts, CourseRecord, Duty, Person } from './record.ts';
import type { Time } from './time.ts';

/** People, groups and topics as they stood at one time, with nothing that anyone did. Never changed. */
export interface CourseOutline extends Readonly<Omit<CourseFacts, 'posts' | 'events' | 'duties'>> {
  readonly asOf: Time;
  readonly settings: CourseChoices['settings'];
}

/** An outline with some whole threads, oldest post first. Nothing class-wide can be counted from it. */
export interface CoursePart
  extends CourseOutline, Readonly<Pick<CourseFacts, 'posts' | 'duties'>> {}

/** The whole record as it stood at one time, with events oldest first too. */
export interface Course extends CoursePart, Readonly<Omit<CourseChoices, 'settings'>> {
  readonly events: CourseFacts['events'];
}

/** Cuts off everything after `asOf`, so that nothing given the result can read the future. */
export function courseAt(record: CourseRecord, asOf: Time): Course {
  const upTo = <T>(rows: T[], timeOf: (row: T) => Time): T[] => inOrderUpTo(asOf, rows, timeOf);
  const topics = upTo(record.topics, (topic) => topic.createdAt);
  const topicIds = new Set(topics.map((topic) => topic.id));
  // Visits are kept while Canvas withholds them, but then say nothing of who has stayed away.
  const lacksVisits = record.gaps.some(({ source }) => source === 'last-activity');
  return {
    ...record,
    asOf,
    people: record.people.flatMap((person) =>
      personAt(lacksVisits ? { ...person, visits: null } : person, asOf),
    ),
    topics,
    posts: upTo(record.posts, (post) => post.createdAt),
    events: upTo(record.events, (event) => event.at),
    duties: record.duties.map((duty) => dutyAt(duty, asOf)),
    gaps: record.gaps.filter((gap) => gap.topicId === null || topicIds.has(gap.topicId)),
    goalNotes: upTo(record.goalNotes, (note) => note.createdAt),
    goalCorrections: upTo(record.goalCorrections, (correction) => correction.at),
    dismissals: upTo(record.dismissals, (dismissal) => dismissal.at),
  };
}

/** Each time is read once: fetching two rows for every comparison is most of a large sort. */
function inOrderUpTo<T>(asOf: Time, rows: T[], timeOf: (row: T) => Time): T[] {
  const times = new Float64Array(rows.length);
  const places: number[] = [];
  rows.forEach((row, place) => {
    if ((times[place] = timeOf(row)) <= asOf) places.push(place);
  });
  return places.sort((a, b) => Math.sign(times[a]! - times[b]!) | 0).map((place) => rows[place]!);
}

function personAt(person: Person, asOf: Time): Person[] {
  const enrolments = person.enrolments
    .filter(({ from }) => from <= asOf)
    .map(({ from, to }) => ({ from, to: to !== null && to <= asOf ? to : null }));
  if (enrolments.length === 0) return [];
  return [{ ...person, enrolments, visits: person.visits?.filter((at) => at <= asOf) ?? null }];
}

function dutyAt(duty: Duty, asOf: Time): Duty {
  if (duty.submittedAt === null || duty.submittedAt <= asOf) return duty;
  const { text, score, ...owed } = duty;
  return { ...owed, submittedAt: null };
}
