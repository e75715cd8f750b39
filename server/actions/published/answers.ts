// Canvas's answer to a check comes from this process's memory, the database, or Canvas.
import { setTimeout as sleep } from 'node:timers/promises';
import { keyOfEntry } from '../../canvas/checks.ts';
import type { Check } from '../../canvas/checks.ts';
import { answerOf, Confirmer } from '../../canvas/confirmer.ts';
import type { CheckAnswer } from '../../canvas/confirmer.ts';
import type { CourseOutline } from '../../course/course.ts';
import { MINUTE, SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import {
  findConfirmations,
  raiseDoubt,
  saveConfirmations,
} from '../../store/observed/confirmations.ts';
import type { Confirmation } from '../../store/observed/confirmations.ts';
import { requestWork } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { log } from '../../system/log.ts';
import { UserError } from '../../system/user-error.ts';
import { afterArrivals } from '../access/arrivals.ts';
import { canvasForPages } from './canvas-for-pages.ts';
import { loadLikelyEntries } from './load.ts';

/** Five minutes, less the time that a page may take. */
export const CONFIRMED_FOR = 5 * MINUTE - 15 * SECOND;
/** A Canvas that would not tell is left alone for this long. */
const FAILED_FOR = 20 * SECOND;
/** Pages that come within this time share their requests. */
const SHARED_FOR = MINUTE;
const BLOCK_PAUSE = SECOND / 20;

/** The requests that pages share for a while. */
interface Sharing {
  confirmer: Confirmer;
  until: Time;
  isSaving?: boolean;
}

/** What one process knows of Canvas's answers, for as long as one generation of a course stands. */
export class CanvasAnswers {
  readonly #course: CourseOutline;
  readonly #latest = new Map<string, Confirmation & { isReported?: boolean }>();
  #sharing: Sharing | null = null;

  constructor(course: CourseOutline) {
    this.#course = course;
  }

  /** Null if Canvas would not tell, and undefined if it has yet to be asked. */
  to({ key, expected }: Check, { generation }: StoredCourse, now: Time): string | null | undefined {
    const found = this.#latest.get(key);
    if (!found || now - found.at >= (found.mark === null ? FAILED_FOR : CONFIRMED_FOR)) return;
    // An answer that differs from results newer than itself may be the outdated one.
    if (found.mark !== expected && found.at < (generation?.changedAt ?? 0)) return;
    return found.mark;
  }

  /** Takes over what any process has been told. */
  async recall({ key }: StoredCourse, checks: Check[]): Promise<void> {
    const keys = checks.map((check) => check.key);
    this.#keepNewer(await findConfirmations(key, keys));
  }

  /** It never rejects, since its caller may have stopped waiting. */
  async ask(config: Config, stored: StoredCourse, checks: Check[]): Promise<void> {
    try {
      const answers = await this.#fromCanvas(config, stored, checks);
      // An answer that is of no use gives way, whatever its time.
      for (const check of checks)
        if (this.to(check, stored, Date.now()) === undefined) this.#latest.delete(check.key);
      this.#save(stored, answers);
    } catch (error) {
      warn(stored, error);
    }
  }

  /** Has a sync read again what these answers differ on. Each answer does so once. */
  async report({ key }: StoredCourse, checks: Check[]): Promise<void> {
    for (const check of checks) {
      const found = this.#latest.get(check.key);
      if (!found || found.isReported) continue;
      found.isReported = true;
      // An edit can wait for the next refresh. A changed audience hides a whole topic, so it cannot.
      const isText = check.kind === 'entry' || check.kind === 'message';
      if (await raiseDoubt(key, { ...check, at: found.at }, isText ? 'entries' : 'audiences'))
        await requestWork(key, isText ? 'active' : 'routine');
    }
  }

  /** No page waits for the database. */
  #save(stored: StoredCourse, answers: (CheckAnswer & Confirmation)[]): void {
    saveConfirmations(stored.key, this.#keepNewer(answers)).catch((error: unknown) => {
      warn(stored, error);
    });
  }

  /** Keeps what filled the requests' spare room, a block at a time, so that pages come first. */
  async #saveBlocks(stored: StoredCourse, sharing: Sharing): Promise<void> {
    const { confirmer } = sharing;
    if (sharing.isSaving) return;
    sharing.isSaving = true;
    await afterArrivals(stored.key);
    for (;;) {
      await sleep(BLOCK_PAUSE, undefined, { ref: false });
      const answers = confirmer.takeBlock()?.map((answer) => ({ ...answer, at: confirmer.at }));
      if (!answers) break;
      this.#save(stored, answers);
    }
    sharing.isSaving = false;
  }

  /** Whether the answer is missing, or would lapse while requests are being shared. */
  #isDue(key: string, now: Time): boolean {
    return (this.#latest.get(key)?.at ?? 0) + CONFIRMED_FOR < now + SHARED_FOR;
  }

  #keepNewer<Answer extends Confirmation>(answers: Answer[]): Answer[] {
    return answers.filter((answer) => {
      const isNewer = answer.at > (this.#latest.get(answer.key)?.at ?? 0);
      if (isNewer) this.#latest.set(answer.key, { ...answer });
      return isNewer;
    });
  }

  async #fromCanvas(
    config: Config,
    stored: StoredCourse,
    checks: Check[],
  ): Promise<(CheckAnswer & Confirmation)[]> {
    try {
      const [source, likely] = await Promise.all([
        canvasForPages(config, stored),
        loadLikelyEntries(stored),
      ]);
      const now = Date.now();
      if (!this.#sharing || now >= this.#sharing.until) {
        const confirmer = new Confirmer(source, this.#course, now, (topicId) =>
          (likely.get(topicId) ?? []).filter((id) => this.#isDue(keyOfEntry(id), now)),
        );
        this.#sharing = { confirmer, until: now + SHARED_FOR };
      }
      const sharing = this.#sharing;
      const answers = await sharing.confirmer.answer(checks);
      void this.#saveBlocks(stored, sharing);
      const failedAt = Date.now();
      // The confirmer remembers its failures too.
      if (answers.some(({ mark }) => mark === null))
        sharing.until = Math.min(sharing.until, failedAt + FAILED_FOR);
      return answers.map((answer) => ({
        ...answer,
        at: answer.mark === null ? failedAt : sharing.confirmer.at,
      }));
    } catch (error) {
      this.#sharing = null;
      // The next sync meets the same, and tells the staff.
      if (!(error instanceof UserError)) throw error;
      return checks.map((check) => ({ ...answerOf(check, null), at: Date.now() }));
    }
  }
}

function warn({ key }: StoredCourse, error: unknown): void {
  log.warn({ course: key, err: error }, 'confirming failed');
}
