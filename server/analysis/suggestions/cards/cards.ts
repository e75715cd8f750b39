import type { Course } from '../../../course/course.ts';
import { peopleById } from '../../../course/people.ts';
import type { Id, Person, Post, Topic } from '../../../course/record.ts';
import { clipText } from '../../../course/text-parts.ts';
import { linkTo, threadsOf, topicsById } from '../../../course/threads.ts';
import type { Thread } from '../../../course/threads.ts';
import type { Time } from '../../../course/time.ts';
import { questionIn, questionOf } from '../../text/questions.ts';
import { isOfferable, isPresent, isStillOpen, offerContextOf } from './eligibility.ts';
import type { OfferContext } from './eligibility.ts';
import { promptReason, threadReason } from './reasons.ts';
import type { Reason } from './reasons.ts';
import { cardIdOf } from '../types.ts';
import type { Suggestion } from '../types.ts';
import { CARD_COUNT, EXCERPT_LENGTH, SHORTEST_LEAD } from '../thresholds.ts';

/** A suggestion as a student may see it at this moment. */
export interface Card {
  id: Id;
  target: Suggestion['target'];
  topicId: Id;
  /** The title of its Canvas topic. */
  title: string;
  /** Whose answer to the prompt it is. Null for a prompt, and for a topic that is one thread. */
  answerBy: string | null;
  authorId: Id | null;
  /** With maths and media as `text-parts.ts` has them. */
  excerpt: string;
  /** Who is there, in order of arrival. The opted out are left out. */
  people: Pick<Person, 'id' | 'name'>[];
  replies: number;
  lastAt: Time | null;
  dueAt: Time | null;
  reason: Reason;
  url: string | null;
}

/** Null when the suggestion may no longer be shown. `earlier` are the cards above it. */
export function cardFor(
  context: OfferContext,
  studentId: Id,
  suggestion: Suggestion,
  earlier: Card[] = [],
): Card | null {
  const { target, dueAt = null } = suggestion;
  const { course } = context;
  const thread = target.kind === 'thread' ? threadsOf(course).get(target.id) : undefined;
  const topic = target.kind === 'prompt' ? topicsById(course).get(target.id) : thread?.topic;
  if (!topic) return null;
  if (!isStillOpen(context, topic, studentId)) return null;
  if (thread && !isOfferable(context, thread)) return null;

  return {
    id: cardIdOf(target),
    target,
    topicId: topic.id,
    title: topic.title,
    dueAt: dueAt !== null && dueAt > context.now ? dueAt : null,
    reason: thread
      ? threadReason(
          context,
          studentId,
          thread,
          suggestion,
          earlier.map(({ reason }) => reason),
        )
      : promptReason(topic),
    ...(thread ? describeThread(context, thread) : describePrompt(topic)),
  };
}

/** What a student would see at the course's as-of time. */
export function cardsShown(course: Course, studentId: Id, suggested: Suggestion[]): Card[] {
  const context = offerContextOf(course);
  const cards: Card[] = [];
  for (const suggestion of suggested.slice(0, CARD_COUNT)) {
    const card = cardFor(context, studentId, suggestion, cards);
    if (card) cards.push(card);
  }
  return cards;
}

type Description = Pick<
  Card,
  'answerBy' | 'authorId' | 'excerpt' | 'people' | 'replies' | 'lastAt' | 'url'
>;

/** Nothing of the replies, which post-first hides. */
function describePrompt({ text, url }: Topic): Description {
  return {
    answerBy: null,
    authorId: null,
    excerpt: excerptOf(text),
    people: [],
    replies: 0,
    lastAt: null,
    url,
  };
}

function describeThread(context: OfferContext, { topic, opening, posts }: Thread): Description {
  const people = [...new Set(posts.map(({ authorId }) => authorId))]
    .filter((id) => isPresent(context, id))
    .map((id) => ({ id, name: peopleById(context.course).get(id)!.name }));
  const opener = people.find(({ id }) => id === opening.authorId);
  const live = posts.filter(({ deleted }) => !deleted);
  return {
    answerBy: topic.kind === 'prompt' ? (opener?.name ?? 'A classmate') : null,
    authorId: opening.authorId,
    excerpt: excerptWithQuestion(topic, { ...opening, text: withoutOptedOut(context, opening) }),
    people,
    replies: live.length - 1,
    lastAt: live.at(-1)!.createdAt,
    url: linkTo(topic, opening),
  };
}

/** The start of the post, and the question that it asks if that comes later. */
function excerptWithQuestion(topic: Topic, post: Post): string {
  const start = excerptOf(post.text);
  // The title is on the card already, so a question in the text says more.
  const asked = questionIn(post.text, topic.text) ?? questionOf(topic, post);
  const question = asked?.replace(/\s+/g, ' ');
  if (!question || start.includes(question)) return start;
  const place = post.text.lastIndexOf(asked!);
  if (place < 0) return `${question} ${excerptOf(post.text, EXCERPT_LENGTH / 2)}`.trim();
  const room = EXCERPT_LENGTH - question.length;
  const lead = room >= SHORTEST_LEAD ? excerptOf(post.text.slice(0, place), room) : '';
  return place === 0 ? question : `${lead.replace(/…$/, '')} … ${question}`.trim();
}

/** A mention under a name that is not the roster's cannot be found, so the text stops short of it. */
export function withoutOptedOut({ course, optedOutIds }: OfferContext, post: Post): string {
  let { text } = post;
  for (const id of post.mentionIds.filter((each) => optedOutIds.has(each))) {
    const name = peopleById(course).get(id)?.name;
    text =
      name && text.includes(`@${name}`)
        ? text.replaceAll(`@${name}`, '@classmate')
        : text.replace(/@.*/s, '…');
  }
  return text;
}

export function excerptOf(text: string, length = EXCERPT_LENGTH): string {
  const line = clipText(text, 4 * length)
    .replace(/\s+/g, ' ')
    .trim();
  if (line.length <= length && text.length <= 4 * length) return line;
  // Ends at a space if one is near, and never inside a formula or a character.
  return `${clipText(line, length).replace(/ [^\s)\]]{0,20}$/, '')}…`;
}
