import type { CourseEvent, CourseFacts, Duty, AudienceRule, Id, Post, Topic } from './record.ts';
import { openingPostId } from './threads.ts';

/** Removes people and their words. Their posts stay as blanks, so that replies keep their place. */
export function withoutPeople(facts: CourseFacts, erasedIds: ReadonlySet<Id>): CourseFacts {
  if (erasedIds.size === 0) return facts;
  const isKept = (id: Id | null): boolean => id === null || !erasedIds.has(id);
  const erasedPostIds = new Set(
    facts.posts.filter((post) => !isKept(post.authorId)).map(({ id }) => id),
  );

  const redactPost = (post: Post): Post => {
    if (erasedPostIds.has(post.id))
      return { ...post, authorId: null, text: '', mentionIds: [], deleted: true };
    // The store need not look again at a post that is the same object.
    if (post.mentionIds.every(isKept)) return post;
    return { ...post, mentionIds: post.mentionIds.filter(isKept) };
  };
  const redactRule = (rule: AudienceRule): AudienceRule =>
    rule.to.kind === 'students'
      ? { ...rule, to: { ...rule.to, ids: rule.to.ids.filter(isKept) } }
      : rule;
  const redactTopic = (topic: Topic): Topic => ({
    ...topic,
    ...(erasedPostIds.has(openingPostId(topic.id)) && { title: 'Removed discussion', text: '' }),
    audience: { ...topic.audience, rules: topic.audience.rules.map(redactRule) },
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

/** What the school and the instructor let Kith keep of students' coursework. */
export interface Permitted {
  submissions: boolean;
  /** The school's switch. With it, assignments are listed even while submissions are off. */
  grades?: boolean;
  /** Empty keeps every grade out. */
  gradeAssignmentIds: Id[];
  /** The only assignments whose text is kept. */
  goalAssignmentIds: Id[];
}

const SUBMISSION_ACTIONS = new Set(['submit_assignment', 'asset_comment', 'get_asset_comment']);

/** It comes from handed-in work or its reviews. */
export function isOfSubmission({ action }: CourseEvent): boolean {
  return SUBMISSION_ACTIONS.has(action);
}

export function onlyPermitted(
  facts: CourseFacts,
  { submissions, grades, gradeAssignmentIds, goalAssignmentIds }: Permitted,
): CourseFacts {
  const duties = facts.duties.flatMap(({ text, score, ...duty }): Duty | [] => {
    const isAssessment = gradeAssignmentIds.includes(duty.assignmentId);
    if (!submissions && !isAssessment) return [];
    const isGoal = submissions && goalAssignmentIds.includes(duty.assignmentId);
    return {
      ...duty,
      ...(isGoal && text !== undefined && { text }),
      ...(isAssessment && score !== undefined && { score }),
    };
  });
  return {
    ...facts,
    people:
      gradeAssignmentIds.length > 0
        ? facts.people
        : facts.people.map(({ finalScore, ...person }) => person),
    assignments: submissions || grades || gradeAssignmentIds.length > 0 ? facts.assignments : [],
    duties,
    events: facts.events.filter((event) => submissions || !isOfSubmission(event)),
  };
}
