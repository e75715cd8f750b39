// A sync reads only what it can see has changed. What a student is about to be shown is checked here.
import { setTimeout as sleep } from 'node:timers/promises';
import { checklistFor, checksIn, confirmedPart } from '../../canvas/checks.ts';
import type { Check, ToShow } from '../../canvas/checks.ts';
import { AUDIENCE_LIFETIME } from '../../course/audience.ts';
import type { CoursePart } from '../../course/course.ts';
import { SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findConfirmations, raiseDoubt } from '../../store/observed/confirmations.ts';
import { requestWork } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { askCanvas, isUsable } from './ask-canvas.ts';

const PATIENCE = 5 * SECOND;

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
  const { key, generation, connection } = stored;
  const checklist = checklistFor(course, shown, now);
  const checks = checksIn(checklist);
  const isCurrent =
    connection?.dead === false && now - (generation?.syncedAt ?? 0) <= AUDIENCE_LIFETIME;
  if (!isCurrent || checks.length === 0) {
    const none = confirmedPart(course, checklist, () => null);
    return { course: none, state: isCurrent ? 'confirmed' : 'unknown' };
  }

  const keys = checks.map((check) => check.key);
  let found = await findConfirmations(key, keys);
  const isOpen = (check: Check): boolean => !isUsable(found.get(check.key), check, stored, now);
  if (checks.some(isOpen)) {
    const asking = askCanvas(key, [{ config, stored, course, checks: checks.filter(isOpen) }]);
    if (patience > 0) {
      await within(patience, asking);
      found = await findConfirmations(key, keys);
    }
  }

  const answerTo = (check: Check): string | null | undefined =>
    isOpen(check) ? undefined : found.get(check.key)?.mark;
  const amiss = checks.filter((check) => answerTo(check) !== check.expected);
  const differing = amiss.filter((check) => answerTo(check) && !found.get(check.key)?.doubt);
  await reportChanges(key, differing);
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

async function within(milliseconds: number, work: Promise<void>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work, sleep(milliseconds, undefined, { signal: done.signal })]);
  done.abort();
}

/** An edit can wait for the next refresh. A changed audience hides a whole topic, so it cannot. */
async function reportChanges(courseKey: string, checks: Check[]): Promise<void> {
  const isText = ({ kind }: Check): boolean => kind === 'entry' || kind === 'message';
  const raise = async (some: Check[], doubt: 'entries' | 'audiences'): Promise<boolean> =>
    some.length > 0 &&
    (await raiseDoubt(
      courseKey,
      some.map(({ key }) => key),
      doubt,
    ));
  if (await raise(checks.filter(isText), 'entries')) await requestWork(courseKey, 'active');
  if (
    await raise(
      checks.filter((check) => !isText(check)),
      'audiences',
    )
  )
    await requestWork(courseKey, 'routine');
}
