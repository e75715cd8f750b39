import type { Course, CourseOutline } from './course.ts';
import { memo } from './memo.ts';
import type { Id, Person, Post } from './record.ts';
import { discussionIdOf, postsByAuthor, topicsById } from './threads.ts';

/** A post that mentions more people than this addresses a crowd. */
const MOST_MENTIONS = 5;
/** An `@` that is not part of an address, and up to six words after it. */
const TYPED_NAME = /(?<![\p{L}\p{N}/])@((?:[\p{L}\p{M}\p{N}]{1,40}[ _.'’-]?){1,6})/gu;

/**
 * Whom a post addresses by a mention, picked in Canvas's editor or typed. It takes the whole course,
 * because a name typed in a first post is looked for among all the discussion's earlier writers.
 */
export function mentionedIn(course: Course, post: Post): Id[] {
  if (post.mentionIds.length === 0 && !post.text.includes('@')) return [];
  const ids = new Set([...post.mentionIds, ...typedIn(course, post)]);
  return ids.size > MOST_MENTIONS ? [] : [...ids];
}

/** Everyone whom a post may name, by a picked mention or a typed name that fits them. */
export function namedIn(course: CourseOutline, post: Post): Id[] {
  return [...post.mentionIds, ...namesakesIn(course, post).flat()];
}

/** For each typed name, the people whom it fits. */
function namesakesIn(course: CourseOutline, { text }: Post): Id[][] {
  return [
    ...new Set(Array.from(text.matchAll(TYPED_NAME), ([, typed]) => peopleNamed(course, typed!))),
  ];
}

function typedIn(course: Course, post: Post): Id[] {
  return namesakesIn(course, post).flatMap((ids) => {
    // A picked mention is in the text too.
    if (ids.some((id) => post.mentionIds.includes(id))) return [];
    const writerIds = ids.filter((id) => id !== post.authorId && wroteBefore(course, id, post));
    return writerIds.length === 1 ? writerIds : [];
  });
}

/** The longest name on the roster decides, so that "@Ann Lee" is never taken for another Ann. */
function peopleNamed(course: CourseOutline, typed: string): Id[] {
  const names = peopleByName(course.people);
  return names.get(prefixesOf(wordsOf(typed)).findLast((name) => names.has(name)) ?? '') ?? [];
}

/** A person goes by their last name, and by their whole name cut after any word. */
const peopleByName = memo((people: Person[]): Map<string, Id[]> => {
  const byName = new Map<string, Id[]>();
  for (const { id, name } of people) {
    const words = wordsOf(name);
    const [first, last] = [words[0], words.at(-1)];
    if (!first || !last) continue;
    for (const key of new Set([...prefixesOf(words), last, first + last])) {
      if (byName.has(key)) byName.get(key)!.push(id);
      else byName.set(key, [id]);
    }
  }
  return byName;
});

/** In lower case and without accents. */
function wordsOf(name: string): string[] {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function prefixesOf(words: string[]): string[] {
  return words.map((_, index) => words.slice(0, index + 1).join(''));
}

function wroteBefore(course: Course, writerId: Id, post: Post): boolean {
  const placeOf = ({ topicId, threadId }: Post): Id => {
    const topic = topicsById(course).get(topicId);
    return post.parentId === null && topic ? discussionIdOf(topic) : threadId;
  };
  const place = placeOf(post);
  return (postsByAuthor(course).get(writerId) ?? []).some(
    (earlier) => earlier.createdAt <= post.createdAt && placeOf(earlier) === place,
  );
}
