import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, beforeEach } from '@jest/globals';
import { LRUCache } from 'lru-cache';
import mongoose from 'mongoose';
import { CanvasAnswers } from '../../server/actions/published/answers.ts';
import { Confirmer } from '../../server/canvas/confirmer.ts';
import { Jobs } from '../../server/store/jobs.ts';
import { isDuplicateKey } from '../../server/store/owned.ts';
import type { Stack } from './stack.ts';
import { until } from './until.ts';

/** Tells `note` of each call of a method. */
function watch({ prototype }, name: string, note: (self, result) => unknown) {
  const method = prototype[name];
  prototype[name] = function (...args) {
    const result = method.apply(this, args);
    note(this, result);
    return result;
  };
}

const [caches, confirmers, questions] = [
  new Set<LRUCache<string, object>>(),
  new Set<Confirmer>(),
  [],
];
watch(LRUCache, 'set', (cache) => caches.add(cache));
watch(Confirmer, 'answer', (confirmer) => confirmers.add(confirmer));
watch(CanvasAnswers, 'ask', (_answers, asking) => questions.push(asking));

/** Gives a function that puts back all that `root` leads to, in the very same objects. */
function rememberObjects(root: object) {
  const undoers = [];
  const seen = new Set([root]);
  for (const each of seen) {
    const isList = each instanceof Map || each instanceof Set || Array.isArray(each);
    const held = isList ? [...each.entries()] : Object.entries(each);
    for (const [, value] of held) if (typeof value === 'object' && value) seen.add(value);
    undoers.push(() => {
      if (Array.isArray(each)) each.length = 0;
      else if (isList) each.clear();
      else if (Object.keys(each).length > held.length)
        for (const key of Object.keys(each)) delete each[key];
      for (const [key, value] of held) {
        if (each instanceof Map) each.set(key, value);
        else if (each instanceof Set) each.add(value);
        else each[key] = value;
      }
    });
  }
  return () => undoers.forEach((undo) => undo());
}

/** The same for the database. It rewrites only the collections that differ. */
async function rememberDatabase() {
  const { db } = mongoose.connection;
  const hashes = async () => (await db.command({ dbHash: 1 })).collections;
  const before = await hashes();
  const documents = {};
  // As stored, so that each number keeps its type and each collection its hash.
  for (const name in before)
    documents[name] = await db.collection(name).find({}, { promoteValues: false }).toArray();
  const rewrite = async (name) => {
    await db.collection(name).deleteMany({});
    if (documents[name]?.length > 0)
      await db
        .collection(name)
        .insertMany(documents[name], { bypassDocumentValidation: true })
        // A launch asks for its refresh a moment after it has been answered.
        .catch((error) => (isDuplicateKey(error) ? rewrite(name) : Promise.reject(error)));
  };
  return async () => {
    const now = await hashes();
    await Promise.all(
      Object.keys(now)
        .filter((name) => now[name] !== before[name])
        .map(rewrite),
    );
  };
}

/** A page may leave its questions to Canvas running, and spare answers to be stored later. */
async function endQuestions() {
  await Promise.all(questions.splice(0));
  for (const confirmer of confirmers) while (confirmer.takeBlock());
  confirmers.clear();
}

/** Calls off the jobs that wait, and lets the others end: a killed process is slow to replace. */
async function endJobs() {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await sleep(25)) {
    await Jobs.deleteMany({ lockedAt: null });
    if (!(await Jobs.exists({}))) return;
  }
}

/**
 * Has each test start from what the `beforeAll` above this call has left: in the database, in the
 * simulators and in Kith's caches. So a test may change anything, and need not clean up.
 */
export function restoreBeforeEach(stackOf: () => Stack) {
  let restoreCanvas, restoreDatabase, topics;
  let version = 0;

  beforeAll(async () => {
    const { campuses, withoutWorker } = stackOf();
    const isBusy = [{ lockedAt: { $ne: null } }, { nextRunAt: { $lte: new Date() } }];
    await until(async () => !(await Jobs.exists({ $or: isBusy })));
    await endQuestions();
    await withoutWorker(async () => (restoreDatabase = await rememberDatabase()));
    restoreCanvas = rememberObjects([...campuses]);
    const courses = campuses.flatMap(({ world }) => world.courses);
    topics = courses.flatMap((course) => [...course.topics.values()]);
  });

  beforeEach(async () => {
    // First, so that a Canvas which was made to fail holds nothing up.
    restoreCanvas();
    await Promise.all([endJobs(), endQuestions()]);
    await stackOf().withoutWorker(async () => {
      await restoreDatabase();
      restoreCanvas();
      // The simulator keeps each topic's view by its version, which must not come round again.
      version += 1e6;
      for (const topic of topics) topic.version = version;
      for (const cache of caches) cache.clear();
    });
  });
}
