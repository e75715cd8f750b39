import { isOfSubmission, onlyPermitted } from '../course/redaction.ts';
import { HOUR } from '../course/time.ts';
import type { CanvasClient } from './client.ts';
import { readAccess } from './course-access.ts';
import { calendarOf, categoriesOf, coversWholeCourse, readDetails } from './course-details.ts';
import { COURSEWORK_SOURCES, readCoursework } from './coursework.ts';
import type { Coursework } from './coursework.ts';
import { readDiscussions } from './discussions.ts';
import { CanvasError } from './errors.ts';
import { Faults } from './faults.ts';
import { detailGaps, gapsFrom } from './gaps.ts';
import { markOf } from './marks.ts';
import type { Mark } from './marks.ts';
import { inOrder } from './order.ts';
import { readOutline } from './outline.ts';
import { readPageEdits } from './page-edits.ts';
import type { CanvasReading, ReadChoices, Depth, ReadOptions, Sync } from './reading.ts';
import { isAnonymous } from './topic-list.ts';

export type { CanvasReading } from './reading.ts';

/** A launch that finds the hourly sync this late does that sync's work. */
const ROUTINE_OVERDUE = 2 * HOUR;

/**
 * Reads a course, carrying over from `previous` what the depth does not call for. It throws only if
 * the connection is dead, or the course, its roster or its topic list cannot be read. Anything else
 * that cannot be read stays as it was last read, and becomes a gap.
 */
export async function readCourse(
  client: CanvasClient,
  options: ReadOptions,
): Promise<CanvasReading> {
  const finished = new AbortController();
  const faults = new Faults();
  try {
    return await read({
      ...options,
      depth: depthFor(options),
      faults,
      client: client
        .until(finished.signal)
        .observedBy(faults)
        .observedBy(options.observer ?? {}),
    });
  } finally {
    finished.abort();
  }
}

/** An earlier reading, less what the choices no longer permit. The next sync then reads everything. */
export function underChoices(reading: CanvasReading, choices: ReadChoices): CanvasReading {
  const { facts, memory } = reading;
  if (memory.choices === choicesMark(choices)) return reading;
  const cutMemory = { ...memory, choices: null, assignments: {} };
  return { facts: onlyPermitted(facts, choices), memory: cutMemory };
}

function choicesMark({
  submissions,
  grades,
  gradeAssignmentIds,
  goalAssignmentIds,
}: ReadChoices): Mark {
  return markOf(submissions, grades, gradeAssignmentIds, goalAssignmentIds);
}

function depthFor(options: ReadOptions): Depth {
  const { previous, depth, now } = options;
  if (previous?.memory.choices !== choicesMark(options)) return 'full';
  return depth === 'active' && now - previous.memory.submissionsAt > ROUTINE_OVERDUE
    ? 'routine'
    : depth;
}

async function read(sync: Sync): Promise<CanvasReading> {
  const { client, courseId, depth, previous, now } = sync;
  sync.onProgress?.(0, 'Reading the roster');
  const details = await readDetails(client, courseId);
  if (!coversWholeCourse(details)) throw new CanvasError('sections');
  await sync.onCategories?.(categoriesOf(details));
  const { access, term, gaps: termGaps } = await readAccess(sync, details);
  const outline = await readOutline(sync, details, access);
  const { listed, unlisted, memory } = outline;
  const { roster } = outline.context;

  const anonymousIds = new Set([
    ...listed.filter(isAnonymous).map(({ root }) => root.assignment_id),
    ...unlisted.filter(({ anonymous }) => anonymous).map(({ assignmentId }) => assignmentId),
  ]);
  const [coursework, pages, discussions] = await Promise.all([
    previous && depth === 'active'
      ? knownCoursework(previous)
      : readCoursework(sync, roster, anonymousIds),
    readPageEdits(sync, roster),
    readDiscussions(sync, outline),
  ]);
  sync.onProgress?.(1, 'Reading discussions');

  return {
    facts: inOrder({
      name: details.name || (previous?.facts.name ?? ''),
      calendar: calendarOf(details, previous?.facts.calendar),
      people: roster.people,
      sections: roster.sections,
      groups: roster.groups,
      topics: discussions.map(({ topic }) => topic),
      posts: discussions.flatMap(({ posts }) => posts),
      events: [...coursework.events, ...pages.events, ...discussions.flatMap(({ likes }) => likes)],
      assignments: coursework.assignments,
      duties: coursework.duties,
      gaps: [
        ...[roster, coursework, pages, outline, ...discussions].flatMap((part) => part.gaps),
        ...termGaps,
        ...detailGaps(sync),
      ],
    }),
    memory: {
      ...memory,
      term,
      choices: choicesMark(sync),
      topics: Object.fromEntries(discussions.map(({ topic, marks }) => [topic.id, marks])),
      assignments: coursework.marks,
      submissionsAt: previous && depth === 'active' ? previous.memory.submissionsAt : now,
    },
  };
}

function knownCoursework(previous: CanvasReading): Coursework {
  const { assignments, duties, events } = previous.facts;
  return {
    assignments,
    duties,
    events: events.filter(isOfSubmission),
    gaps: gapsFrom(previous, COURSEWORK_SOURCES),
    marks: previous.memory.assignments,
  };
}
