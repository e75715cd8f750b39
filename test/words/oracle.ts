// The meaning of each word, worked out the slow way from the simulator's own data. It imports
// nothing of Kith's, so that a fault in a shared definition cannot hide.

/** Every post, with the opening post of a student's topic as the parent of its entries. */
function postsIn(course, isStudent) {
  return [...course.topics.values()].flatMap((topic) => {
    if (topic.anonymous) return [];
    const discussion = topic.root ?? topic;
    const opening = isStudent(topic.authorId)
      ? { ...topic, id: null, topic, discussion, parent: null, mentionIds: [], deleted: false }
      : null;
    const posts = new Map(
      [...topic.entries].map(([id, entry]) => [id, { ...entry, topic, discussion }]),
    );
    for (const post of posts.values()) post.parent = posts.get(post.parentId) ?? opening;
    return [...(opening ? [opening] : []), ...posts.values()];
  });
}

const rootOf = (post) => (post.parent ? rootOf(post.parent) : post);
const isUnder = (post, above) =>
  !!post.parent && (post.parent === above || isUnder(post.parent, above));

const takesReplies = ({ locked, assigning }) =>
  !locked && Date.now() < (assigning.lockAt ?? Infinity);

export function oracleOf({ course, users }) {
  const isStudent = (id) => !!course.enrolments.get(id)?.some(({ role }) => role === 'student');
  const live = postsIn(course, isStudent).filter(({ deleted }) => !deleted);
  const posts = live.filter(({ authorId }) => isStudent(authorId));

  const mentionedBy = (post) => {
    const typed = live.filter(
      (earlier) =>
        earlier.authorId !== post.authorId &&
        earlier.createdAt <= post.createdAt &&
        (post.parent ? rootOf(earlier) === rootOf(post) : earlier.discussion === post.discussion) &&
        post.text.includes(`@${users.get(earlier.authorId).name}`),
    );
    const ids = new Set([...post.mentionIds, ...typed.map(({ authorId }) => authorId)]);
    return ids.size > 5 ? [] : [...ids];
  };
  const exchanges = [
    ...posts.flatMap((post) =>
      [...new Set([post.parent?.deleted ? null : post.parent?.authorId, ...mentionedBy(post)])]
        .filter((id) => isStudent(id) && id !== post.authorId)
        .map((to) => ({ from: post.authorId, to, at: post.createdAt })),
    ),
    ...course.assignments.flatMap(({ submissions, peerReviews }) =>
      [...submissions.values()].flatMap(({ userId, comments }) =>
        comments.map(({ authorId, createdAt }) => ({
          from: authorId,
          to: peerReviews === 'anonymous' ? null : userId,
          at: createdAt,
        })),
      ),
    ),
  ];
  const isAnswered = (post) =>
    posts.some((reply) => reply.authorId !== post.authorId && isUnder(reply, post));

  return {
    exchanges,
    isAnswered,
    waiting: posts.filter((post) => !post.parent && takesReplies(post.topic) && !isAnswered(post)),
    postsBy: (id) =>
      posts.filter(({ authorId }) => authorId === id).sort((a, b) => a.createdAt - b.createdAt),
    givenBy: (id) => exchanges.filter(({ from }) => from === id),
    receivedBy: (id) => exchanges.filter(({ to }) => to === id),
  };
}
