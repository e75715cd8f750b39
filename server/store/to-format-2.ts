// Format 1 kept each course in four compressed `v8.serialize` blobs, and its queue on the course.
import { deserialize } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import type { Connection, mongo } from 'mongoose';
import type { AudienceRule, CourseFacts, Topic } from '../course/record.ts';
import { withoutPeople } from '../course/redaction.ts';
import { HOUR } from '../course/time.ts';
import { Courses } from './courses.ts';
import type { Generation, StoredCourse } from './courses.ts';
import { listErasedIds } from './entered/erasures.ts';
import { findObserved, saveObserved } from './observed/attendance.ts';
import { deleteOwnedRows, findOwnedRows } from './owned.ts';
import { factRows } from './rebuildable/facts.ts';
import { Publication } from './rebuildable/publication.ts';
import { memoryRows } from './rebuildable/reading.ts';
import { requestWork, seizeCourse, setGeneration } from './work.ts';

interface Format1Part {
  courseKey: string;
  blobId: string;
  epoch: number;
  index: number;
  count: number;
  bytes: mongo.Binary;
}

type Format1Facts = Omit<CourseFacts, 'topics'> & {
  topics: (Omit<Topic, 'audience'> & {
    audience: Omit<Topic['audience'], 'rules'> & { grants: AudienceRule[]; checkedAt: unknown };
  })[];
};

type Format1Generation = Omit<Generation, 'epoch' | 'changedAt' | 'scoredAt' | 'scoreBy'> & {
  blobs: { reading: string };
};

/** A course's blobs go only once all courses have their documents, so every step can be repeated. */
export async function toFormat2(connection: Connection): Promise<void> {
  await moveDismissals(connection);
  await addRequirementSettings();
  await distrustLaunches(connection);
  await Courses.collection.updateMany(
    { staffLaunchAt: { $exists: true } },
    {
      $rename: { staffLaunchAt: 'launchAt' },
      $set: { purgeNotice: null, digestFaults: null, 'work.urgentEdits': 0, 'work.crashes': [] },
    },
  );
  await moveDraftExpiry(connection);
  const parts = connection.collection<Format1Part>('parts');
  for (const key of await Courses.distinct('key', { 'work.leaseUntil': { $exists: true } })) {
    await moveCourse(parts, key);
    await Courses.collection.updateOne(
      { key },
      { $unset: { 'work.leaseUntil': 1, 'sync.failures': 1 } },
    );
  }
  for (const name of ['parts', 'rosters']) await connection.dropCollection(name);
  // Format 1's queue was an index on the courses.
  await Courses.syncIndexes();
}

/** Drafts all went an hour after `savedAt`, and one more of them listed the unsent ones' keys. */
async function moveDraftExpiry(connection: Connection): Promise<void> {
  const drafts = connection.collection('messageDrafts');
  await drafts.deleteMany({ key: 'parked' });
  await drafts.updateMany({ savedAt: { $exists: true } }, [
    { $set: { expiresAt: { $add: ['$savedAt', HOUR] } } },
    { $unset: 'savedAt' },
  ]);
  if (await drafts.indexExists('savedAt_1')) await drafts.dropIndex('savedAt_1');
}

async function addRequirementSettings(): Promise<void> {
  const $set = {
    'settings.requirementRule': null,
    'settings.ruleDeclined': false,
    'settings.ownRequirements': [],
  };
  await Courses.collection.updateMany({ 'settings.ownRequirements': { $exists: false } }, { $set });
}

/** In format 1 a launch alone could say who someone is, and which account is the root. */
async function distrustLaunches(connection: Connection): Promise<void> {
  await connection
    .collection('schools')
    .updateMany(
      { rootDeploymentId: { $exists: false } },
      { $set: { rootDeploymentId: null }, $unset: { rootContextId: 1 } },
    );
  // Ended and not deleted, so that an open page can still hand in a draft.
  await connection
    .collection('sessions')
    .updateMany({ 'session.unconfirmed': { $exists: false } }, { $min: { expiresAt: new Date() } });
  await connection.collection('tickets').deleteMany({ kind: 'consent' });
}

/** "Not interested" was a field of the card's view, though it is entered and a view is observed. */
async function moveDismissals(connection: Connection): Promise<void> {
  const views = connection.collection('cardViews');
  const hidden = { hiddenAt: { $exists: true } };
  const dismissal = { _id: 1, courseKey: 1, studentId: 1, cardId: 1, at: '$hiddenAt' };
  await views
    .aggregate([{ $match: hidden }, { $project: dismissal }, { $merge: 'dismissals' }])
    .toArray();
  await views.updateMany(hidden, { $unset: { hiddenAt: 1 } });
  if (await views.indexExists('courseKey_1_hiddenAt_1'))
    await views.dropIndex('courseKey_1_hiddenAt_1');
}

/** Facts move. Models and results are made again, by the rescore that this asks for. */
async function moveCourse(parts: mongo.Collection<Format1Part>, key: string): Promise<void> {
  const seized = await seizeCourse(key);
  if (!seized) return;
  const old = seized.generation as Format1Generation | Generation | null;
  await Courses.updateOne({ key }, { 'work.dueAt': null });
  await finishErasures(seized);
  const isMoved =
    (old !== null && !('blobs' in old)) ||
    (await moveFacts(parts, { ...seized, generation: null }, old));
  await (isMoved ? requestWork(key, 'rescore') : moveCourse(parts, key));
}

/** Format 1 left an interrupted erasure as it was, and stored an erased student's sessions. */
async function finishErasures({ key, schoolId }: StoredCourse): Promise<void> {
  const erased = { courseKeys: [key], studentId: { $in: [...(await listErasedIds(schoolId))] } };
  if (Object.keys(await findOwnedRows(erased, [])).length > 0) await deleteOwnedRows(erased);
}

/** False if another process, which is migrating too, has taken the course. */
async function moveFacts(
  parts: mongo.Collection<Format1Part>,
  held: StoredCourse,
  old: Format1Generation | null,
): Promise<boolean> {
  const { key } = held;
  const published = old && (await readFacts(parts, old.blobs.reading));
  const found = published ?? (await anyFacts(parts, key));
  const facts = found && withoutPeople(found, await listErasedIds(held.schoolId));
  if (facts) await saveObserved(held, await findObserved(key), facts);
  if (!old || !published || !facts) return setGeneration(held, null);
  const publication = await Publication.begin(held);
  await publication.replace([...factRows(facts), ...memoryRows()]);
  const { blobs, ...kept } = old;
  const unscored = { ...kept, changedAt: Date.now(), scoredAt: null, scoreBy: 0 };
  return (await publication.publish(unscored)) !== null;
}

/** A back-up taken during a publication can hold another reading than the one that it names. */
async function anyFacts(
  parts: mongo.Collection<Format1Part>,
  courseKey: string,
): Promise<CourseFacts | null> {
  const firsts = parts.find({ courseKey, index: 0 }, { projection: { blobId: 1 } });
  for (const { blobId } of await firsts.sort({ epoch: -1 }).toArray()) {
    const facts = await readFacts(parts, blobId);
    if (facts) return facts;
  }
  return null;
}

/** Null for a blob that is incomplete, or is no reading. */
async function readFacts(
  parts: mongo.Collection<Format1Part>,
  blobId: string,
): Promise<CourseFacts | null> {
  const found = await parts.find({ blobId }).sort({ index: 1 }).toArray();
  if (found.length !== found[0]?.count) return null;
  const bytes = gunzipSync(Buffer.concat(found.map((part) => part.bytes.value())));
  const { facts } = deserialize(bytes) as { facts?: Format1Facts };
  if (!facts) return null;
  const topics = facts.topics.map(({ audience: { grants, checkedAt, ...audience }, ...topic }) => ({
    ...topic,
    audience: { ...audience, rules: grants },
  }));
  return { ...facts, topics };
}
