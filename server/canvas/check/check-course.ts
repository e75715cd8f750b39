import { rollups } from 'd3-array';
import { z } from 'zod';
import type { CourseFacts, Id } from '../../course/record.ts';
import type { CanvasClient } from '../client.ts';
import { CanvasError } from '../errors.ts';
import { lookUpCourse, lookUpUser, readLegacyIds } from '../identities.ts';
import { readCourse } from '../read-course.ts';
import type { ReadChoices } from '../reading.ts';
import type { ScopeSwitches } from '../scopes.ts';
import { assumptionFindings } from './assumptions.ts';
import { countFindings } from './counts.ts';
import { CheckEvidence } from './evidence.ts';
import type { CheckFinding, CheckSection } from './finding.ts';
import { permissionFindings } from './permissions.ts';
import { fieldFindings, routeFindings } from './routes.ts';

export interface CheckOptions {
  courseId: Id;
  contextId: string;
  choices: ReadChoices;
  switches: ScopeSwitches;
  /** The connected staff member. Their own ids try the look-ups that confirm who launches. */
  grant: { userId: Id; subject: string; scopes: string[] };
}

/** A `CanvasError`'s message holds no name, id or text. */
export async function findingOf(
  subject: string,
  work: () => Promise<{ holds: boolean; detail?: string }>,
): Promise<CheckFinding> {
  try {
    const { holds, detail = '' } = await work();
    return { subject, verdict: holds ? 'holds' : 'fails', detail };
  } catch (error) {
    if (!(error instanceof CanvasError)) throw error;
    return { subject, verdict: 'fails', detail: error.message };
  }
}

function summaryOf({ people, topics, posts, gaps }: CourseFacts): string {
  const unread = rollups(
    gaps,
    ({ length }) => length,
    ({ source }) => source,
  ).map(([source, count]) => `${source} ${count}`);
  const read = `${people.length} people, ${topics.length} topics, ${posts.length} posts`;
  return `${read}. Gaps: ${unread.join(', ') || 'none'}`;
}

/** Calls the routes that a sync does not. The evidence keeps whatever comes of it. */
async function tryOtherRoutes(
  client: CanvasClient,
  courseId: Id,
  evidence: CheckEvidence,
): Promise<void> {
  const students = { enrollment_type: ['student'], enrollment_state: ['active'] };
  const tries = [client.list({ route: 'users', ids: [courseId], query: students }, z.object({}))];
  for (const owner of ['course', 'group'] as const) {
    const tree = evidence.to(`${owner}Entries`).find(({ liveEntryIds }) => liveEntryIds.length > 0);
    if (!tree) continue;
    const query = { ids: tree.liveEntryIds.slice(0, 1) };
    tries.push(client.list({ route: `${owner}EntryList`, ids: tree.ids, query }, z.object({})));
  }
  await Promise.allSettled(tries);
}

function lookUpFindings(
  client: CanvasClient,
  { courseId, contextId, grant: { userId, subject } }: CheckOptions,
): Promise<CheckFinding[]> {
  const lookUp = (
    what: string,
    ifNot: string,
    works: () => Promise<boolean>,
  ): Promise<CheckFinding> =>
    findingOf(what, async () =>
      (await works()) ? { holds: true } : { holds: false, detail: ifNot },
    );
  return Promise.all([
    lookUp(
      'A course is found by its LTI id',
      'Courses cannot be connected',
      async () => (await lookUpCourse(client, contextId)) === courseId,
    ),
    lookUp(
      'A person is found by their LTI 1.3 id',
      'Some launches may not be confirmed',
      async () => (await lookUpUser(client, courseId, { subject, legacyId: null })) === userId,
    ),
    lookUp(
      'The list of users gives LTI ids',
      'Each first launch has to ask Canvas. Check Allow Include Parameters',
      async () => (await readLegacyIds(client, courseId, [userId])).has(userId),
    ),
  ]);
}

/** Reads a course as its first sync would, keeps nothing, and says what Canvas did. */
export async function checkReading(
  client: CanvasClient,
  options: CheckOptions,
): Promise<CheckSection[]> {
  const { courseId, choices, switches, grant } = options;
  const evidence = new CheckEvidence();
  const observed = client.observedBy(evidence);
  const reading = await findingOf('A sync can read the course', async () => {
    const { facts } = await readCourse(observed, {
      ...choices,
      depth: 'full',
      previous: null,
      courseId,
      now: Date.now(),
    });
    return { holds: true, detail: summaryOf(facts) };
  });
  await tryOtherRoutes(observed, courseId, evidence);
  return [
    { title: 'Reading', findings: [reading, ...fieldFindings(evidence)] },
    { title: 'Routes and their scopes', findings: routeFindings(evidence, switches, grant.scopes) },
    { title: 'Permissions', findings: permissionFindings(evidence) },
    {
      title: 'Assumptions',
      findings: [...assumptionFindings(evidence), ...(await lookUpFindings(client, options))],
    },
    { title: 'Counts that Canvas gives twice', findings: countFindings(evidence) },
  ];
}
