import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { isExcluded } from '../../course/threads.ts';
import { cyclesOf } from '../../course/turnout.ts';
import type { Turnout } from '../../course/turnout.ts';
import type { Writing } from '../../course/writings.ts';
import { timelinesOf } from './timelines.ts';

/** A writing that may be held as evidence, with the finished cycle that it belongs to. */
export interface CycleWriting {
  writing: Writing;
  cycle: Turnout;
}

/** What was usual in one cycle, as shares. */
interface ReplyRates {
  openingsUnanswered: number;
  repliesUnanswered: number;
  /** Of its writers, those who answered nobody. */
  notAnswering: number;
}

/** `writings` are oldest first. */
export function writingsInCycles(course: Course, writings: Writing[]): CycleWriting[] {
  const cycles = cyclesOf(course);
  const entries: CycleWriting[] = [];
  let next = 0;
  for (const writing of writings) {
    while (next < cycles.length && cycles[next]!.to <= writing.at) next++;
    const cycle = cycles[next];
    if (
      cycle &&
      cycle.from <= writing.at &&
      !(writing.post && isExcluded(course, writing.post.topicId))
    ) {
      entries.push({ writing, cycle });
    }
  }
  return entries;
}

export const replyRatesOf = memo((course: Course): Map<Turnout, ReplyRates> => {
  const tallies = new Map(
    cyclesOf(course).map((cycle) => [
      cycle,
      { openings: new Share(), replies: new Share(), answererIds: new Set<Id>() },
    ]),
  );
  for (const [id, { wrote }] of timelinesOf(course)) {
    for (const { writing, cycle } of writingsInCycles(course, wrote)) {
      const { openings, replies, answererIds } = tallies.get(cycle)!;
      (writing.opens ? openings : replies).count(writing.answeredAt === null);
      if (writing.mayAnswer) answererIds.add(id);
    }
  }
  return new Map(
    [...tallies].map(([cycle, { openings, replies, answererIds }]) => [
      cycle,
      {
        openingsUnanswered: openings.value,
        repliesUnanswered: replies.value,
        notAnswering: (cycle.writerIds.size - answererIds.size) / cycle.writerIds.size,
      },
    ]),
  );
});

/** One, until anything has been counted. */
class Share {
  #some = 0;
  #all = 0;

  count(isOne: boolean): void {
    this.#some += Number(isOne);
    this.#all++;
  }

  get value(): number {
    return this.#all === 0 ? 1 : this.#some / this.#all;
  }
}
