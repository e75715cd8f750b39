import type { Glance } from '../../actions/student/glance.ts';
import type { Id } from '../../course/record.ts';
import type { Voice } from './cards.ts';

/** "Week 10: posted ✓, 1 of 2 replies, due Sunday 11:59 PM" */
export interface ProgressLine {
  topicId: Id;
  title: string;
  steps: { text: string; state: 'done' | 'open' | 'date' }[];
  /** What the steps do not say for themselves. */
  advice: string;
  isDone: boolean;
  /** Where to write their first post, while that comes next. */
  postUrl: string | null;
}

export function progressLine(progress: Glance['progress'][number], voice: Voice): ProgressLine {
  const { discussion, topic, firstPost, replies, exemption, owes, mayPost } = progress;
  const { language, dates, now } = voice;
  const { say } = language;
  const { count, required } = replies;
  const hasPosted = firstPost.doneAt !== null;
  const steps: ProgressLine['steps'] = [];
  if (exemption !== 'unread') {
    steps.push({
      text: say(hasPosted ? 'step.posted' : 'step.notPosted'),
      state: hasPosted ? 'done' : 'open',
    });
    if (required > 0 || count > 0) {
      const text = say(count > required ? 'replies' : 'step.replies', { count, required });
      steps.push({ text, state: count >= required ? 'done' : 'open' });
    }
  }
  const dueAt = owes && (owes === 'first-post' ? firstPost : replies).dueAt;
  if (dueAt)
    steps.push({
      text: say(dueAt < now ? 'wasDue' : 'due', { when: dates.due(dueAt) }),
      state: 'date',
    });

  const isDone = owes === null && exemption === null;
  // With no number of replies known to Kith, the prompt may still ask for some.
  const done = required > 0 ? 'done' : 'posted';
  const next = exemption ?? (isDone ? done : mayPost ? owes : 'closed');
  return {
    topicId: topic.id,
    title: discussion.title,
    steps,
    advice: next === 'posted' || next === 'replies' ? '' : say(`advice.${next ?? done}`),
    isDone,
    postUrl: next === 'first-post' ? topic.url : null,
  };
}
