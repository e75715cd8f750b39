// One process at a time asks Canvas about a course, for all of its waiting pages at once.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Check } from '../../canvas/checks.ts';
import { answerOf, Confirmer } from '../../canvas/confirmer.ts';
import type { CourseOutline } from '../../course/course.ts';
import { MINUTE, SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { batched } from '../../store/batched.ts';
import type { StoredCourse } from '../../store/courses.ts';
import {
  endTurn,
  findConfirmations,
  saveConfirmations,
  takeTurn,
} from '../../store/observed/confirmations.ts';
import type { Confirmation } from '../../store/observed/confirmations.ts';
import type { Config } from '../../system/config.ts';
import { log } from '../../system/log.ts';
import { UserError } from '../../system/user-error.ts';
import { canvasFor } from '../connection/canvas-access.ts';
import { loadLikelyEntries } from './load.ts';

/** Five minutes, less the time that a page may take. */
export const CONFIRMED_FOR = 5 * MINUTE - 15 * SECOND;
/** A Canvas that would not tell is left alone for this long. */
const FAILED_FOR = 20 * SECOND;
/** Pages that come within this time share one reading of the course's lists. */
const LISTS_KEPT = MINUTE;
const LONGEST_TURN = 30 * SECOND;
const TURN_POLL = 100;
/** Someone is waiting. */
export const IMPATIENT = { attempts: 2, timeout: 10 * SECOND };

interface Asking {
  config: Config;
  stored: StoredCourse;
  course: CourseOutline;
  checks: Check[];
}

const confirmers = new LRUCache<string, Confirmer>({
  max: 200,
  ttl: LISTS_KEPT,
  ttlAutopurge: true,
});

/** An answer that differs from results newer than itself may be the outdated one. */
export function isUsable(
  found: Pick<Confirmation, 'at' | 'mark'> | undefined,
  { expected }: Check,
  { generation }: StoredCourse,
  now: Time,
): boolean {
  if (!found) return false;
  if (found.mark !== expected && found.at < (generation?.changedAt ?? 0)) return false;
  return now - found.at < (found.mark === null ? FAILED_FOR : CONFIRMED_FOR);
}

/** Stores an answer to each check. It never rejects, since its callers may have stopped waiting. */
export const askCanvas = batched(async (courseKey, askings: Asking[]): Promise<void> => {
  try {
    const until = await awaitTurn(courseKey);
    try {
      // The process before may have asked the same.
      await saveConfirmations(courseKey, await answer(await stillOpen(courseKey, askings)));
    } finally {
      await endTurn(courseKey, until);
    }
  } catch (error) {
    log.warn({ course: courseKey, err: error }, 'confirming failed');
  }
});

/** Gives the time at which the turn lapses, should this process die. */
async function awaitTurn(courseKey: string): Promise<Time> {
  for (;;) {
    const until = Date.now() + LONGEST_TURN;
    if (await takeTurn(courseKey, until)) return until;
    await sleep(TURN_POLL);
  }
}

async function stillOpen(courseKey: string, askings: Asking[]): Promise<Asking[]> {
  const keys = askings.flatMap(({ checks }) => checks.map(({ key }) => key));
  const found = await findConfirmations(courseKey, keys);
  return askings
    .map((asking) => ({
      ...asking,
      checks: asking.checks.filter(
        (check) => !isUsable(found.get(check.key), check, asking.stored, Date.now()),
      ),
    }))
    .filter(({ checks }) => checks.length > 0);
}

async function answer(askings: Asking[]): Promise<Confirmation[]> {
  const latest = askings.at(-1);
  if (!latest) return [];
  const { stored } = latest;
  const checks = [
    ...new Map(
      askings.flatMap((each) => each.checks.map((check) => [check.key, check] as const)),
    ).values(),
  ];
  const name = `${stored.key} ${stored.generation?.epoch ?? 0}`;
  try {
    const confirmer = await confirmerFor(name, latest);
    const answers = await confirmer.answer(checks, await loadLikelyEntries(stored));
    // It remembers its failures too.
    if (answers.some(({ mark }) => mark === null)) confirmers.delete(name);
    return answers.map((each) => ({ ...each, at: each.mark === null ? Date.now() : confirmer.at }));
  } catch (error) {
    confirmers.delete(name);
    if (!(error instanceof UserError)) throw error;
    // The next sync meets the same, and tells the staff.
    return checks.map((check) => ({ ...answerOf(check, null), at: Date.now() }));
  }
}

async function confirmerFor(name: string, { config, stored, course }: Asking): Promise<Confirmer> {
  const known = confirmers.get(name);
  if (known && Date.now() - known.at < LISTS_KEPT) return known;
  const { schoolId, connection, canvasId: courseId } = stored;
  const client = await canvasFor(config, schoolId, connection?.userId ?? '', IMPATIENT);
  const confirmer = new Confirmer({ client, courseId }, course, Date.now());
  confirmers.set(name, confirmer);
  return confirmer;
}
