import { latestByStudent } from '../../actions/follow-ups/rules.ts';
import { counted } from '../../course/counted.ts';
import { peopleById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { reconnectedFirst } from '../follow-ups/order.ts';
import type { FollowUpState } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import type { FollowUpView } from '../follow-ups/view.ts';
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
export function followedUp(staff: Staff, state: FollowUpState, listedIds: Id[]): FollowedUp {
  const followUps = reconnectedFirst(staff, state);
  const latest = followUps
    .filter(({ studentId }) => !listedIds.includes(studentId))
    .slice(0, SHOWN)
    .flatMap((followUp) => {
      const student = peopleById(staff.course).get(followUp.studentId);
      return student
        ? { person: personView(student), followUp: followUpView(staff, followUp) }
        : [];
    });
  return { summary: summarise(state), latest, count: followUps.length };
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
