import type { CheckEvidence, SeenRequest } from './evidence.ts';
import { findingFrom } from './finding.ts';
import type { CheckFinding } from './finding.ts';

/** Any other failure says nothing of the teacher's rights. */
function allowed(requests: SeenRequest[]): boolean[] {
  return requests
    .filter(({ failure }) => failure === null || failure === 'forbidden')
    .map(({ failure }) => failure === null);
}

/** A differentiation tag is a group that the course's list leaves out. */
function requestsForTags(evidence: CheckEvidence): SeenRequest[] {
  if (evidence.to('groups').some(({ failure }) => failure)) return [];
  const groupIds = new Set(evidence.rowsOf('groups').map(({ id }) => id));
  return evidence.to('groupMemberships').filter(({ ids }) => !groupIds.has(ids[0]));
}

export function permissionFindings(evidence: CheckEvidence): CheckFinding[] {
  const byRequests = (subject: string, requests: SeenRequest[], ifNot: string): CheckFinding =>
    findingFrom(subject, allowed(requests), 'requests allowed', ifNot);
  return [
    findingFrom(
      'Allow Include Parameters, on the API key',
      evidence
        .to('course')
        .filter(({ query }) => query.include?.includes('term'))
        .flatMap(({ rows }) => rows.map(({ term }) => term !== undefined)),
      'replies have what was included',
      "Peer-review comments and the term's dates are lost",
    ),
    findingFrom(
      'See analytics and usage reports',
      evidence.rowsOf('enrollments').map((row) => row.last_activity_at !== undefined),
      'enrolments have last_activity_at',
      'Last visits are lost',
    ),
    byRequests(
      'View all grades',
      [
        ...evidence.to('submissions'),
        ...evidence.to('modules').filter(({ query }) => query.student_id),
      ],
      'Submissions are lost, and suggestions from modules with prerequisites',
    ),
    byRequests(
      'Moderate discussions, and edit assignments',
      evidence.to('topicDates'),
      'Those topics are not suggested',
    ),
    byRequests(
      'Edit pages',
      evidence.to('courseRevisions', 'groupRevisions'),
      'Page edits are lost',
    ),
    byRequests(
      'Manage differentiation tags',
      requestsForTags(evidence),
      'Topics that are assigned to tags are not suggested',
    ),
  ];
}
