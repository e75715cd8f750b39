import type { Snapshot } from '../../analysis/score.ts';
import { readCourse, underChoices } from '../../canvas/read-course.ts';
import type { CanvasReading, Choices } from '../../canvas/reading.ts';
import type { CourseFacts, Id } from '../../course/record.ts';
import { withoutPeople } from '../../course/redaction.ts';
import { SECOND } from '../../course/time.ts';
import type { Generation, StoredCourse } from '../../store/courses.ts';
import { listErasedIds } from '../../store/erasures.ts';
import { readPublished } from '../../store/generations.ts';
import type { School } from '../../store/schools.ts';
import type { Work } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { canvasFor } from '../connection/canvas-access.ts';
import { loadReading } from '../published/load-course.ts';
import type { SnapshotBlob } from '../published/load-course.ts';

/** One run on a course whose lease is held. */
export interface Job {
  config: Config;
  school: School;
  held: StoredCourse;
  work: Exclude<Work, 'none'>;
  /** Aborts when the lease is lost or the worker stops. */
  signal: AbortSignal;
}

interface Synced {
  reading: CanvasReading;
  times: Pick<Generation, 'syncedAt' | 'routineAt' | 'fullAt'>;
}

type Report = (fraction: number, step: string) => Promise<unknown>;

/** The course's facts, read as deeply as the work asks, less what Kith may not keep. */
export async function syncCourse(job: Job, report: Report): Promise<Synced> {
  const { reading, times } = await read(job, report);
  const facts = withoutPeople(reading.facts, await listErasedIds(job.school.id));
  return { reading: { ...reading, facts }, times };
}

async function read({ config, school, held, work, signal }: Job, report: Report): Promise<Synced> {
  const { generation, connection } = held;
  const previous = await loadReading(held);
  const choices = choicesOf(school, held);
  if (work === 'rescore' || !connection) {
    if (!generation || !previous) throw new Error('There is no reading to analyse.');
    const { syncedAt, routineAt, fullAt } = generation;
    return { reading: underChoices(previous, choices), times: { syncedAt, routineAt, fullAt } };
  }

  const now = Date.now();
  const shown = (await readPublished<SnapshotBlob>(held, 'snapshot'))?.snapshot;
  const reading = await readCourse(await canvasFor(config, school.id, connection.userId, signal), {
    courseId: held.canvasId,
    now,
    depth: work,
    previous,
    quotedTopicIds: previous && shown ? quotedTopicIds(previous.facts, shown) : [],
    ...choices,
    onProgress: atMostEverySecond(report),
  });
  const times = {
    syncedAt: now,
    routineAt: work === 'active' && generation ? generation.routineAt : now,
    fullAt: work !== 'full' && generation ? generation.fullAt : now,
  };
  return { reading, times };
}

function choicesOf({ switches }: School, { settings }: StoredCourse): Choices {
  const { grades, goalAssignmentIds } = settings;
  return {
    submissions: switches.submissions,
    grades: switches.grades,
    gradeAssignmentIds:
      switches.grades && grades ? [grades.firstAssignmentId, grades.secondAssignmentId] : [],
    goalAssignmentIds,
  };
}

/** The topics from which some student's cards quote. */
function quotedTopicIds({ posts }: CourseFacts, { students }: Snapshot): Id[] {
  const topicOfThread = new Map(posts.map((post) => [post.threadId, post.topicId]));
  const topicIds = students.flatMap(({ suggested }) =>
    suggested.flatMap(({ target }) =>
      target.kind === 'prompt' ? target.id : (topicOfThread.get(target.id) ?? []),
    ),
  );
  return [...new Set(topicIds)];
}

function atMostEverySecond(report: Report): (fraction: number, step: string) => void {
  let reportedAt = 0;
  return (fraction, step) => {
    if (Date.now() - reportedAt < SECOND) return;
    reportedAt = Date.now();
    // A progress bar that misses a step is no reason to fail the sync.
    report(fraction, step).catch(() => undefined);
  };
}
