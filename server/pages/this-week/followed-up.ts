import { sort } from 'd3-array';
import { latestByStudent } from '../../actions/follow-ups/rules.ts';
import { horizonAfter } from '../../analysis/flags/outcomes.ts';
import { peopleById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { WEEK } from '../../course/time.ts';
import type { FollowUpState, JudgedFollowUp } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import type { FollowUpView } from '../follow-ups/view.ts';
import { counted } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import type { Staff } from '../scope/staff.ts';

const SHOWN = 4;

export interface FollowedUp {
  /** How those who were contacted have fared. Null until anyone has been. */
  summary: string | null;
  latest: { person: PersonView; followUp: FollowUpView }[];
  count: number;
}

/** `listedIds` are on the short list, which shows their follow-ups itself. */
export function followedUp(staff: Staff, standing: FollowUpState, listedIds: Id[]): FollowedUp {
  const followUps = [...standing.latestFollowUps.values()];
  const latest = reconnectedFirst(staff, followUps)
    .filter(({ studentId }) => !listedIds.includes(studentId))
    .slice(0, SHOWN)
    .flatMap((followUp) => {
      const student = peopleById(staff.course).get(followUp.studentId);
      return student
        ? { person: personView(student), followUp: followUpView(staff, followUp) }
        : [];
    });
  return { summary: summarise(standing), latest, count: followUps.length };
}

/** The newly reconnected, and then the rest. Each part has the latest follow-up first. */
export function reconnectedFirst(
  { overall, now }: Staff,
  followUps: JudgedFollowUp[],
): JudgedFollowUp[] {
  // Someone can reconnect on the last day of their two weeks, and staff look once a week.
  const isNews = ({ outcome, at }: JudgedFollowUp): boolean =>
    outcome === 'reconnected' && now < horizonAfter(overall.calendar, at) + WEEK;
  return sort(
    followUps,
    (followUp) => Number(!isNews(followUp)),
    ({ at }) => -at,
  );
}

function summarise({ followUps }: FollowUpState): string | null {
  const contacts = followUps.filter(({ kind }) => kind === 'contacted');
  const outcomes = [...latestByStudent(contacts).values()].map(({ outcome }) => outcome);
  if (outcomes.length === 0) return null;
  const reconnected = outcomes.filter((outcome) => outcome === 'reconnected').length;
  const waiting = outcomes.filter((outcome) => outcome === 'waiting').length;
  const contacted = `${counted(outcomes.length, 'student')} contacted.`;
  if (waiting === outcomes.length) return `${contacted} Kith will show here who reconnects.`;
  const early = waiting > 0 ? ` For ${waiting} it is too early to tell.` : '';
  return `${contacted} ${reconnected} reconnected within two weeks of class.${early}`;
}
