import { greatest, group, sum } from 'd3-array';
import { weekAt } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { isStudent } from '../../course/people.ts';
import type { Id, Topic } from '../../course/record.ts';
import { discussionIdOf, isExcluded, postsByTopic } from '../../course/threads.ts';
import { cyclesOf } from '../../course/turnout.ts';
import type { Turnout } from '../../course/turnout.ts';
import { LONGEST_PROMPT_CYCLES, PROMPT_WRITER_SHARE } from './thresholds.ts';

/** Something that staff set the class to discuss, with one topic for each group if it has groups. */
export interface WeeklyPrompt {
  /** Under null for a prompt without groups. */
  topicsByGroup: Map<Id | null, Topic>;
  dated: boolean;
  /** One post in it does not settle it for good. */
  standing: boolean;
}

interface PromptUse {
  prompt: WeeklyPrompt;
  cycle: Turnout;
  writers: number;
}

/**
 * The prompts that make up each cycle's work: the dated ones where they hold most of its writers,
 * else all that were in use. None where most of the talk was elsewhere, as in an open forum.
 */
export const promptsByCycle = memo((course: Course): Map<Turnout, WeeklyPrompt[]> => {
  const roots = group(
    course.topics.filter((topic) => isPrompt(course, topic)),
    discussionIdOf,
  );
  const uses = group(
    [...roots.values()].flatMap((topics) => usesOf(course, topics)),
    ({ cycle }) => cycle,
  );
  return new Map(
    cyclesOf(course).map((cycle) => {
      const all = uses.get(cycle) ?? [];
      const work = [all.filter(({ prompt }) => prompt.dated), all].find(
        (some) => sum(some, ({ writers }) => writers) >= cycle.writerIds.size / 2,
      );
      return [cycle, work?.map(({ prompt }) => prompt) ?? []];
    }),
  );
});

/** In a posts file, a prompt is a thread that an instructor opened. */
function isPrompt(course: Course, topic: Topic): boolean {
  if (isExcluded(course, topic.id)) return false;
  const openerId = postsByTopic(course).get(topic.id)?.[0]?.authorId ?? null;
  return topic.kind === 'prompt' || (openerId !== null && !isStudent(course, openerId));
}

function usesOf(course: Course, topics: Topic[]): PromptUse[] {
  const weeks = cyclesOf(course);
  const writerIds = weeks.map(() => new Set<Id | null>());
  for (const { id } of topics) {
    for (const { authorId, createdAt } of postsByTopic(course).get(id) ?? []) {
      writerIds[weekAt({ weeks }, createdAt)]?.add(authorId);
    }
  }
  const counts = weeks.map((cycle, index) => ({
    cycle,
    writers: sum(writerIds[index]!, (id) => Number(isStudent(course, id))),
  }));
  // A prompt for one section draws few of the class, even in its own week.
  const busiest = greatest(counts, ({ writers }) => writers);
  const used = counts.filter(
    (count) =>
      count.writers >= (count === busiest ? 1 : PROMPT_WRITER_SHARE * count.cycle.writerIds.size),
  );
  const dated = topics.some(({ dueAt }) => dueAt !== null);
  const prompt = {
    topicsByGroup: new Map(topics.map((topic) => [topic.group?.id ?? null, topic])),
    dated,
    standing: !dated && used.length > LONGEST_PROMPT_CYCLES,
  };
  return used.map((count) => ({ prompt, ...count }));
}
