import { onlyPermitted } from '../course/redaction.ts';
import { HOUR } from '../course/time.ts';
import type { CanvasClient } from './client.ts';
import { calendarOf, coversWholeCourse, readDetails } from './course-details.ts';
import { COURSEWORK_SOURCES, readCoursework } from './coursework.ts';
import type { Coursework } from './coursework.ts';
import { readDiscussions } from './discussions.ts';
import { CanvasError } from './errors.ts';
import { markOf } from './marks.ts';
import type { Mark } from './marks.ts';
import { inOrder } from './order.ts';
import { readOutline } from './outline.ts';
import { readPageEdits } from './page-edits.ts';
import { gapsFrom } from './reading.ts';
import type { CanvasReading, ReadChoices, Depth, ReadOptions, Sync } from './reading.ts';
import { isAnonymous } from './topic-list.ts';

export type { CanvasReading } from './reading.ts';

/** A launch that finds the hourly sync this late does that sync's work. */
const ROUTINE_OVERDUE = 2 * HOUR;

/**
 * Reads a course, carrying over from `previous` what the depth does not call for. What the key or
 * the role may not read becomes a gap. Any other lasting failure is thrown, with no partial result.
 */
export async function readCourse(
  client: CanvasClient,
  options: ReadOptions,
): Promise<CanvasReading> {
  const finished = new AbortController();
  try {
    return await read({
      ...options,
      depth: depthFor(options),
      client: client.until(finished.signal).observedBy(options.observer ?? {}),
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
  const { context, listed, gaps, checked, memory } = await readOutline(sync, details);
  const { roster } = context;

  const anonymousIds = new Set(listed.filter(isAnonymous).map(({ root }) => root.assignment_id));
  const [coursework, pages, discussions] = await Promise.all([
    previous && depth === 'active'
      ? knownCoursework(previous)
      : readCoursework(sync, roster, anonymousIds),
    previous && depth !== 'full' ? knownPageEdits(previous) : readPageEdits(sync, roster),
    readDiscussions(sync, context, listed, checked),
  ]);
  sync.onProgress?.(1, 'Reading discussions');

  return {
    facts: inOrder({
      name: details.name,
      calendar: calendarOf(details),
      people: roster.people,
      sections: roster.sections,
      groups: roster.groups,
      topics: discussions.map(({ topic }) => topic),
      posts: discussions.flatMap(({ posts }) => posts),
      events: [...coursework.events, ...pages.events, ...discussions.flatMap(({ likes }) => likes)],
      assignments: coursework.assignments,
      duties: coursework.duties,
      gaps: [roster, coursework, pages, { gaps }, ...discussions].flatMap((part) => part.gaps),
    }),
    memory: {
      ...memory,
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
    events: events.filter(({ action }) => action !== 'edit_page' && action !== 'get_like'),
    gaps: gapsFrom(previous, COURSEWORK_SOURCES),
    marks: previous.memory.assignments,
  };
}

function knownPageEdits(previous: CanvasReading): Pick<Coursework, 'events' | 'gaps'> {
  const events = previous.facts.events.filter(({ action }) => action === 'edit_page');
  return { events, gaps: gapsFrom(previous, ['pages']) };
}
