import type { CourseFacts, Grant, Id, Post, Topic } from './record.ts';
import { openingPostId } from './threads.ts';

/** Removes people and their words. Their posts stay as blanks, so that replies keep their place. */
export function withoutPeople(facts: CourseFacts, erasedIds: ReadonlySet<Id>): CourseFacts {
  if (erasedIds.size === 0) return facts;
  const isKept = (id: Id | null): boolean => id === null || !erasedIds.has(id);
  const erasedPostIds = new Set(
    facts.posts.filter((post) => !isKept(post.authorId)).map(({ id }) => id),
  );

  const redactPost = (post: Post): Post =>
    erasedPostIds.has(post.id)
      ? { ...post, authorId: null, text: '', mentionIds: [], deleted: true }
      : { ...post, mentionIds: post.mentionIds.filter(isKept) };
  const redactGrant = (grant: Grant): Grant =>
    grant.to.kind === 'students'
      ? { ...grant, to: { ...grant.to, ids: grant.to.ids.filter(isKept) } }
      : grant;
  const redactTopic = (topic: Topic): Topic => ({
    ...topic,
    ...(erasedPostIds.has(openingPostId(topic.id)) && { title: 'Removed discussion', text: '' }),
    audience: { ...topic.audience, grants: topic.audience.grants.map(redactGrant) },
  });

  return {
    ...facts,
    people: facts.people.filter(({ id }) => isKept(id)),
    groups: facts.groups.map((group) => ({ ...group, memberIds: group.memberIds.filter(isKept) })),
    topics: facts.topics.map(redactTopic),
    posts: facts.posts.map(redactPost),
    events: facts.events.filter(({ actorId }) => isKept(actorId)),
    duties: facts.duties.filter(({ studentId }) => isKept(studentId)),
  };
}

export function withoutGrades(facts: CourseFacts): CourseFacts {
  return {
    ...facts,
    people: facts.people.map(({ finalScore, ...person }) => person),
    duties: facts.duties.map(({ score, ...duty }) => duty),
  };
}

const SUBMISSION_ACTIONS = new Set(['submit_assignment', 'asset_comment', 'get_asset_comment']);

/** Scores belong to the grades comparison, which has a switch of its own. */
export function withoutSubmissions(facts: CourseFacts): CourseFacts {
  return {
    ...facts,
    duties: facts.duties.flatMap(({ text, ...duty }) => (duty.score === undefined ? [] : duty)),
    events: facts.events.filter(({ action }) => !SUBMISSION_ACTIONS.has(action)),
  };
}
