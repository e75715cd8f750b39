import { group, sort } from 'd3-array';
import type { CourseFacts, Id, Person, Topic } from './record.ts';

/** Canvas has made one user of two accounts. */
export interface Merge {
  fromId: Id;
  intoId: Id;
}

/** Gives each surviving account all that the other had. `merges` is oldest first. */
export function withMerged(facts: CourseFacts, merges: Merge[]): CourseFacts {
  if (merges.length === 0) return facts;
  const survivor = (id: Id): Id =>
    merges.reduce((now, { fromId, intoId }) => (now === fromId ? intoId : now), id);
  const survivors = (ids: Id[]): Id[] => [...new Set(ids.map(survivor))];
  const audienceOf = ({ audience }: Topic): Topic['audience'] => ({
    ...audience,
    rules: audience.rules.map((rule) =>
      rule.to.kind === 'students'
        ? { ...rule, to: { ...rule.to, ids: survivors(rule.to.ids) } }
        : rule,
    ),
  });
  const ownLast = <Row>(rows: Row[], idOf: (row: Row) => Id): Row[] =>
    sort(rows, (row) => survivor(idOf(row)) === idOf(row));
  const duties = new Map(
    ownLast(facts.duties, (duty) => duty.studentId).map((duty) => {
      const studentId = survivor(duty.studentId);
      return [`${duty.assignmentId} ${studentId}`, { ...duty, studentId }];
    }),
  );
  const accounts = group(
    ownLast(facts.people, ({ id }) => id),
    ({ id }) => survivor(id),
  );
  return {
    ...facts,
    people: [...accounts].map(([id, own]) => ({ ...own.reduce(joinPeople), id })),
    groups: facts.groups.map((each) => ({ ...each, memberIds: survivors(each.memberIds) })),
    topics: facts.topics.map((topic) => ({ ...topic, audience: audienceOf(topic) })),
    posts: facts.posts.map((post) => ({
      ...post,
      authorId: post.authorId && survivor(post.authorId),
      mentionIds: survivors(post.mentionIds),
    })),
    events: facts.events.map((event) => ({ ...event, actorId: survivor(event.actorId) })),
    duties: [...duties.values()],
  };
}

function joinPeople(from: Person, into: Person): Person {
  const enrolments: Person['enrolments'] = [];
  for (const span of sort([...from.enrolments, ...into.enrolments], (each) => each.from)) {
    const last = enrolments.at(-1);
    if (!last || span.from > (last.to ?? Infinity)) enrolments.push({ ...span });
    else if (last.to !== null) last.to = span.to === null ? null : Math.max(last.to, span.to);
  }
  const visits = [...new Set([...(from.visits ?? []), ...(into.visits ?? [])])];
  return { ...into, enrolments, visits: (into.visits ?? from.visits) && sort(visits) };
}
