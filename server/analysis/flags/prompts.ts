import { greatest, group, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { isStudent } from '../../course/people.ts';
import type { Id, Topic } from '../../course/record.ts';
import { isListed } from '../../course/threads.ts';
import { cyclesOf } from './cycles.ts';
import type { ClassWeek } from './cycles.ts';

/** A prompt that draws this share of a week's writers is part of that week's work. */
const DRAWS = 0.25;
/** An undated prompt that is in use for more cycles than this is a standing forum. */
const LONGEST_RUN = 2;

/** Something that staff set the class to discuss, with one topic for each group if it has groups. */
export interface Prompt {
  /** Under null for a prompt without groups. */
  topicsByGroup: Map<Id | null, Topic>;
  dated: boolean;
  /** One post in it does not settle it for good. */
  standing: boolean;
}

interface Use {
  prompt: Prompt;
  cycle: ClassWeek;
  writers: number;
}

/**
 * The prompts that make up each cycle's work: the dated ones where they hold most of its writers,
 * else all that were in use. None where most of the talk was elsewhere, as in an open forum.
 */
export const promptsByCycle = memo((course: Course): Map<ClassWeek, Prompt[]> => {
  const roots = group(
    course.topics.filter((topic) => isPrompt(course, topic)),
    (topic) => topic.group?.rootTopicId ?? topic.id,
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

export const postsByTopic = memo((course: Course) => group(course.posts, ({ topicId }) => topicId));

/** In a posts file, a prompt is a thread that an instructor opened. */
function isPrompt(course: Course, topic: Topic): boolean {
  if (isListed(topic, course.settings.excludedTopicIds)) return false;
  const openerId = postsByTopic(course).get(topic.id)?.[0]?.authorId ?? null;
  return topic.kind === 'prompt' || (openerId !== null && !isStudent(course, openerId));
}

function usesOf(course: Course, topics: Topic[]): Use[] {
  const posts = topics.flatMap(({ id }) => postsByTopic(course).get(id) ?? []);
  const counts = cyclesOf(course).map((cycle) => {
    const within = posts.filter(({ createdAt }) => cycle.from <= createdAt && createdAt < cycle.to);
    const authorIds = new Set(within.map(({ authorId }) => authorId));
    return { cycle, writers: sum(authorIds, (id) => Number(isStudent(course, id))) };
  });
  // A prompt for one section draws few of the class, even in its own week.
  const busiest = greatest(counts, ({ writers }) => writers);
  const used = counts.filter(
    (count) => count.writers >= (count === busiest ? 1 : DRAWS * count.cycle.writerIds.size),
  );
  const dated = topics.some(({ dueAt }) => dueAt !== null);
  const prompt = {
    topicsByGroup: new Map(topics.map((topic) => [topic.group?.id ?? null, topic])),
    dated,
    standing: !dated && used.length > LONGEST_RUN,
  };
  return used.map((count) => ({ prompt, ...count }));
}
