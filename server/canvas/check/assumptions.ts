// What Canvas's source leaves open, as far as one reading can tell. docs/canvas.md lists them.
import { groups, max } from 'd3-array';
import { STUDENT } from '../enrolments.ts';
import type { CheckEvidence } from './evidence.ts';
import { findingFrom } from './finding.ts';
import type { CheckFinding } from './finding.ts';

/** A bucket of 600, less what a request or two holds. */
const LEAST_ALLOWANCE = 500;

function throttling({ requests }: CheckEvidence): CheckFinding {
  const subject = 'A token has a rate-limit bucket of about 600 or more';
  const most = max(requests, ({ allowance }) => allowance);
  if (most === undefined) return { subject, verdict: 'not exercised', detail: '' };
  const detail = `at most ${Math.round(most)} was left`;
  return most >= LEAST_ALLOWANCE
    ? { subject, verdict: 'holds', detail }
    : { subject, verdict: 'fails', detail: `${detail}. Syncs are slower, or one was running` };
}

/** For each piece of group work that a student outside the group commented on. */
function copiedComments(evidence: CheckEvidence): boolean[] {
  const students = evidence.rowsOf('enrollments').filter(({ type }) => type === STUDENT);
  const studentIds = new Set(students.map((row) => row.user_id));
  const shared = evidence.rowsOf('submissions').filter((row) => row.group?.id);
  return groups(shared, (row) => [row.assignment_id, row.group?.id].join()).flatMap(([, rows]) => {
    const memberIds = new Set(rows.map((row) => row.user_id));
    const authors = rows.map((row) => row.submission_comments?.map((each) => each.author_id) ?? []);
    const reviewers = authors.flat().filter((id) => studentIds.has(id) && !memberIds.has(id));
    if (rows.length < 2 || reviewers.length === 0) return [];
    return reviewers.every((id) => authors.every((own) => own.includes(id)));
  });
}

export function assumptionFindings(evidence: CheckEvidence): CheckFinding[] {
  return [
    throttling(evidence),
    findingFrom(
      'Ids come as strings when asked',
      evidence.requests.flatMap(({ stringIds }) => stringIds),
      'ids are strings',
      'A row whose id passes 2^53 is lost',
    ),
    findingFrom(
      "Excusing a student moves the submission's graded time",
      evidence.rowsOf('submissions').flatMap((row) => (row.excused ? !!row.graded_at : [])),
      'excused submissions have graded_at',
      'An excusal arrives overnight',
    ),
    findingFrom(
      "A deleted enrolment's last change is its deletion",
      evidence
        .rowsOf('enrollments')
        .flatMap(({ enrollment_state: state, updated_at: changed, last_activity_at: visited }) =>
          state === 'deleted' && changed && visited
            ? Date.parse(changed) >= Date.parse(visited)
            : [],
        ),
      'were last changed after their last visit',
      'An earlier drop is dated wrongly',
    ),
    findingFrom(
      "A comment on group work is copied to each member's submission",
      copiedComments(evidence),
      'reviewed pieces of work have it on all',
      'Only one member is seen to receive it',
    ),
    findingFrom(
      'Page histories accept page_id: addresses',
      evidence
        .to('courseRevisions', 'groupRevisions')
        .flatMap(({ failure }) => (failure === null || failure === 'missing' ? !failure : [])),
      'histories were found',
      'Page edits are reported as missing',
    ),
  ];
}
