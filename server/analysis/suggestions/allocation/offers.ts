import { greatest } from 'd3-array';
import type { Topic } from '../../../course/record.ts';
import type { Offer } from './assignment.ts';
import type { ThreadFeatures } from '../ranking/features.ts';
import type { ForumThread } from '../ranking/forum.ts';
import type { Condition, Standing } from './needs.ts';
import type { StudentFeatures } from '../ranking/student-features.ts';
import type { Affinity } from '../types.ts';

/** Any card is better than an empty place. */
const BASE = 1;
/** Lifts one card over any difference in relevance. */
const SURE_PLACE = 1;
/** When a thread is full, it is the students who have gone quiet who get another. */
const INACTIVE_SAY = 0.2;
const FOR_A_READY_ANSWERER = 0.1;
const FOR_A_MISSING_ROLE_MODEL = 0.01;
const MOST_BY_VALUE = 20;

const CLOSE_TO_GOAL = 0.12;
const CLOSE_TO_WRITING = 0.15;
const WELL_TRODDEN = 0.15;

/** A candidate with its chance of being the student's next thread. */
export interface Option {
  look: ThreadFeatures;
  condition: Condition;
  chance: number;
  /** It was handed to this student so that its need can be met. */
  reserved: boolean;
}

export interface ThreadOffer extends Offer {
  room: ForumThread;
  chance: number;
  affinity: Affinity | undefined;
}

interface Student {
  index: number;
  outlook: StudentFeatures;
  standing: Standing;
  due: Topic[];
}

/** The offers that the flow may choose from, in the order of `options`: the most relevant first. */
export function offersFor(student: Student, options: Option[]): ThreadOffer[] {
  const { index, outlook, standing, due } = student;
  const favourites = [
    standing.isolated ? invitationAmong(options) : undefined,
    greatest(
      options.filter(({ look }) => outlook.goal.closenessTo(look.gist) >= CLOSE_TO_GOAL),
      ({ look }) => outlook.goal.closenessTo(look.gist),
    ),
  ];
  const kept = options.filter(
    (option, place) => place < MOST_BY_VALUE || option.reserved || favourites.includes(option),
  );
  return kept.map((option) => {
    const { look, condition, chance } = option;
    const favourite = favourites.includes(option);
    const isDue = due.includes(look.room.topic);
    return {
      student: index,
      thread: look.room.index,
      value: valueOf(option, standing) + Number(favourite) * SURE_PLACE,
      meetsStudentNeed: isDue,
      meetsThreadNeed: meetsNeed(condition, standing, isDue),
      room: look.room,
      chance,
      affinity: affinityOf(outlook, look),
    };
  });
}

export function meetsNeed({ wants }: Condition, standing: Standing, isDue: boolean): boolean {
  if (wants === 'answerer') return standing.active || isDue;
  return wants === 'role model' && standing.active && standing.roleModel;
}

function valueOf({ chance, condition }: Option, standing: Standing): number {
  const value = BASE + chance * (standing.active ? 1 : INACTIVE_SAY);
  if (condition.wants !== 'answerer') return value;
  // A penalty on the unlikely, because a bonus would fill the likely ones' pages with these.
  const doubt = (standing.active ? 1 - standing.readiness : 2) * FOR_A_READY_ANSWERER;
  const brings = standing.roleModel && !condition.hasRoleModel;
  return value - doubt + Number(brings) * FOR_A_MISSING_ROLE_MODEL;
}

/** The most relevant lively thread with a goal setter, or failing that with a role model, or any. */
function invitationAmong(options: Option[]): Option | undefined {
  const lively = options.filter(({ condition }) => condition.lively);
  return (
    lively.find(({ condition }) => condition.hasGoalSetter) ??
    lively.find(({ condition }) => condition.hasRoleModel) ??
    lively[0]
  );
}

function affinityOf(
  { goal, writing, trails }: StudentFeatures,
  { room, gist }: ThreadFeatures,
): Affinity | undefined {
  if (goal.closenessTo(gist) >= CLOSE_TO_GOAL) return 'goal';
  if (writing.closenessTo(gist) >= CLOSE_TO_WRITING) return 'writing';
  return trails.next.values[room.index]! >= WELL_TRODDEN ? 'trail' : undefined;
}
