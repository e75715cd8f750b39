import { sum } from 'd3-array';
import { STUDENT } from '../enrolments.ts';
import type { RouteName } from '../scopes.ts';
import type { CheckEvidence } from './evidence.ts';
import { findingFrom } from './finding.ts';
import type { CheckFinding } from './finding.ts';

/** The same number from two places. Undefined where either was not read. */
type CountPair = [number | undefined, number | undefined];

function compared(subject: string, given: CountPair[], ifNot: string): CheckFinding {
  const pairs = given.filter((pair) => !pair.includes(undefined));
  const totals = `${sum(pairs, ([first]) => first)} and ${sum(pairs, ([, second]) => second)}`;
  const cases = pairs.map(([first, second]) => first === second);
  return findingFrom(subject, cases, `agree, with totals of ${totals}`, ifNot);
}

export function countFindings(evidence: CheckEvidence): CheckFinding[] {
  const wasRead = (route: RouteName): boolean =>
    evidence.to(route).length > 0 && evidence.to(route).every(({ failure }) => !failure);
  const topics = evidence.rowsOf('courseTopics', 'groupTopics');
  const trees = new Map(
    evidence
      .to('courseEntries', 'groupEntries')
      .filter(({ failure }) => !failure)
      .map(({ ids, liveEntryIds }) => [ids[1], liveEntryIds.length]),
  );
  const studentIds = evidence
    .rowsOf('enrollments')
    .filter((row) => row.type === STUDENT && row.enrollment_state === 'active')
    .map((row) => row.user_id);
  const listed = evidence.to('users').filter(({ query }) => query.enrollment_type);

  return [
    compared(
      'Active students, by enrolments and by the list of users',
      wasRead('enrollments') && wasRead('users')
        ? [[new Set(studentIds).size, sum(listed, ({ rows }) => rows.length)]]
        : [],
      'Compare Everyone with People',
    ),
    compared(
      "Each topic's entries, by its count and by its tree",
      topics.map((row) => [row.discussion_subentry_count, trees.get(row.id)]),
      "Canvas's cached tree may be behind: check again in a few minutes",
    ),
    compared(
      "Each group discussion's copies, by its root and by the groups' lists",
      topics
        .filter((root) => root.group_topic_children && wasRead('groupTopics'))
        .map(({ id, group_topic_children: count }) => [
          count,
          topics.filter((row) => row.root_topic_id === id).length,
        ]),
      "Some groups' posts are missing",
    ),
    compared(
      "Each group's members, by its count and by its list",
      evidence.rowsOf('groups').map((row) => [row.members_count, row.users]),
      "Kith asks for those groups' memberships instead",
    ),
    compared(
      "Each module's items, by its count and by its list",
      evidence.rowsOf('modules').map((row) => [row.items_count, row.items]),
      "A topic's module may be missed",
    ),
  ];
}
