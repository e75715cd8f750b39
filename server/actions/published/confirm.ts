// A sync reads only what it can see has changed. What a student is about to be shown is checked here.
import { checklistFor, checksIn, confirmedPart } from '../../canvas/checks.ts';
import type { Check, ToShow } from '../../canvas/checks.ts';
import { AUDIENCE_LIFETIME } from '../../course/audience.ts';
import type { CourseOutline, CoursePart } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { Config } from '../../system/config.ts';
import { CanvasAnswers } from './answers.ts';
import { loadOutline } from './load.ts';

const PATIENCE = 5 * SECOND;

const answersFor = memo((outline: CourseOutline) => new CanvasAnswers(outline));

export interface ConfirmContext {
  config: Config;
  stored: StoredCourse;
  now: Time;
  /** Milliseconds to wait for Canvas. The asking goes on afterwards, for the next caller. */
  patience?: number;
}

export interface ConfirmedPart {
  /** With only the topics and threads that Canvas has confirmed in the last five minutes. */
  course: CoursePart;
  /**
   * `changed`: Canvas differs from the last reading, and a sync has been asked for. `waiting`: it has
   * yet to answer. `unknown`: it cannot be asked, or would not tell.
   */
  state: 'confirmed' | 'changed' | 'waiting' | 'unknown';
}

/** Cuts a part of the course down to what Canvas confirms of `shown`. It can only take away. */
export async function confirmShown(
  context: ConfirmContext,
  course: CoursePart,
  shown: ToShow,
): Promise<ConfirmedPart> {
  const { config, stored, now, patience = PATIENCE } = context;
  const { generation, connection } = stored;
  const checklist = checklistFor(course, shown, now);
  const checks = checksIn(checklist);
  const isCurrent =
    connection?.dead === false && now - (generation?.syncedAt ?? 0) <= AUDIENCE_LIFETIME;
  const outline = isCurrent && checks.length > 0 ? await loadOutline(stored) : null;
  if (!outline) {
    const none = confirmedPart(course, checklist, () => null);
    return { course: none, state: isCurrent && checks.length === 0 ? 'confirmed' : 'unknown' };
  }

  const answers = answersFor(outline);
  const answerTo = (check: Check): string | null | undefined => answers.to(check, stored, now);
  const isOpen = (check: Check): boolean => answerTo(check) === undefined;
  if (checks.some(isOpen)) await answers.recall(stored, checks.filter(isOpen));
  if (checks.some(isOpen)) {
    const asking = answers.ask(config, stored, checks.filter(isOpen));
    if (patience > 0) await within(patience, asking);
  }

  const amiss = checks.filter((check) => answerTo(check) !== check.expected);
  await answers.report(stored, amiss.filter(answerTo));
  return {
    course: confirmedPart(course, checklist, answerTo),
    state: stateOf(amiss.map(answerTo)),
  };
}

function stateOf(answers: (string | null | undefined)[]): ConfirmedPart['state'] {
  if (answers.length === 0) return 'confirmed';
  if (answers.includes(undefined)) return 'waiting';
  return answers.includes(null) ? 'unknown' : 'changed';
}

function within(milliseconds: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    void work.then(resolve).then(() => timer.close());
  });
}
