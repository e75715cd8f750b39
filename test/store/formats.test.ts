import { readdirSync, readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import { afterEach, beforeAll, beforeEach, describe, expect, jest, test } from '@jest/globals';
import mongoose from 'mongoose';
import request from 'supertest';
import { loadCourse, loadReading } from '../../server/actions/published/load-course.ts';
import { refreshCourse } from '../../server/actions/sync/refresh-course.ts';
import { createApp } from '../../server/pages/app.ts';
import { findCourse, listCourses } from '../../server/store/courses.ts';
import { listDismissals } from '../../server/store/entered/dismissals.ts';
import { isErased } from '../../server/store/entered/erasures.ts';
import { listGoalCorrections } from '../../server/store/entered/goal-corrections.ts';
import { listGrants } from '../../server/store/grants.ts';
import { checkFormat, migrate } from '../../server/store/migrations.ts';
import { findObserved } from '../../server/store/observed/attendance.ts';
import { listSchools } from '../../server/store/schools.ts';
import { unseal } from '../../server/store/secrets.ts';
import { startSession } from '../../server/store/sessions.ts';
import { listOptedOutIds } from '../../server/store/entered/student-choices.ts';
import { claimCourse, hasWork } from '../../server/store/work.ts';
import { readConfig } from '../../server/system/config.ts';
import { useDatabase } from '../support/database.ts';
import { dumpDatabase, restoreDatabase } from './dump.ts';

const uri = useDatabase();
const DUMPS = new URL('dumps/', import.meta.url);
const format = () => mongoose.connection.collection('format');
const readDump = (file) =>
  mongoose.mongo.BSON.EJSON.parse(gunzipSync(readFileSync(new URL(file, DUMPS))).toString());

// The dumps grow old, and MongoDB would expire their rows in the middle of a test.
beforeAll(async () => {
  for (const collection of await mongoose.connection.db.collections()) {
    for (const { name, expireAfterSeconds } of await collection.indexes())
      if (expireAfterSeconds !== undefined) await collection.dropIndex(name);
  }
});
beforeEach(() => restoreDatabase({}));
afterEach(() => jest.restoreAllMocks());

describe('migrations', () => {
  test('a newer database is refused, by the migration runner too', async () => {
    await format().insertOne({ _id: 'format', version: 99 });
    await expect(checkFormat()).rejects.toThrow('format 99');
    await expect(migrate()).rejects.toThrow('Upgrade Kith');
  });

  test('an older database is refused until migrated, and a failed step is resumed', async () => {
    await format().insertOne({ _id: 'format', version: 1 });
    const ran = [];
    const steps = [
      async () => void ran.push('to 2'),
      async () => {
        if (ran.push('to 3') === 2) throw new Error('interrupted');
      },
    ];
    await expect(checkFormat(steps)).rejects.toThrow('kith migrate');
    await expect(migrate(steps)).rejects.toThrow('interrupted');
    await migrate(steps);
    await checkFormat(steps);
    expect(ran).toEqual(['to 2', 'to 3', 'to 3']);
  });

  test('the newest format has a dump', async () => {
    await checkFormat();
    expect(readdirSync(DUMPS)).toContain(`format-${(await format().findOne()).version}.json.gz`);
  });
});

test.each(readdirSync(DUMPS))('%s opens whole', async (file) => {
  const dump = readDump(file);
  await restoreDatabase(dump.collections);
  await migrate();

  const { studentId, leaverId, erasedId } = dump;
  const config = readConfig({
    KITH_URL: 'http://localhost',
    KITH_SECRET: dump.secret,
    MONGODB_URI: uri,
  });
  const [school] = await listSchools();
  const [{ key, settings, connection }] = await listCourses(school.id);
  const [grant] = await listGrants(school.id);
  expect(await unseal(config, grant.refreshToken)).toMatch(/^\d+~/);
  expect([settings.listLength, settings.breaks.length]).toEqual([7, 1]);
  expect(await listOptedOutIds(key)).toEqual([leaverId]);
  expect(await listDismissals(key)).toHaveLength(1);
  expect(await listGoalCorrections(key)).toHaveLength(1);
  expect(await isErased(school.id, erasedId)).toBe(true);

  // The worker's first job after a migration. It needs no Canvas.
  await refreshCourse({ config, school, held: await claimCourse(key), work: 'rescore' });
  const { course, results } = await loadCourse(await findCourse(key));
  expect(course.posts.length).toBeGreaterThan(100);
  expect([results.has(studentId), results.has(erasedId)]).toEqual([true, false]);

  const app = createApp(config);
  const open = async (userId, audience, role, path) => {
    const token = await startSession({
      ...{
        schoolId: school.id,
        courseKey: key,
        userId,
        subject: audience === 'staff' ? grant.subject : userId,
        name: '',
        audience,
        role,
      },
      ...{
        sectionLimit: null,
        timeZone: null,
        highContrast: false,
        readOnly: false,
        realUserId: null,
        deepLink: null,
      },
    });
    return (await request(app).get(path).set('Kith-Session', token).expect(200)).text;
  };
  const staff = (path) => open(connection.userId, 'staff', 'teacher', path);
  for (const path of ['/this-week', '/everyone', '/class-map', '/goals', '/paths', '/results'])
    await staff(path);
  expect(await staff(`/students/${studentId}`)).toContain('Spoke after class');
  expect(await open(studentId, 'student', 'student', '/student')).toMatch(
    /Half a thought[^]*become a planner|become a planner[^]*Half a thought/,
  );
});

describe('format 1', () => {
  const { collections, erasedId } = readDump('format-1.json.gz');
  const [old] = collections.courses;
  const { facts } = deserialize(
    gunzipSync(
      collections.parts.find(({ blobId }) => blobId === old.generation.blobs.reading).bytes.buffer,
    ),
  );
  const inAnyOrder = (rows) => rows.map((row) => JSON.stringify(Object.entries(row).sort())).sort();

  /** Holds the migrated database against the dump itself. */
  async function expectNothingLost() {
    const now = await dumpDatabase();
    const moved = ['courses', 'format', 'parts', 'rosters', 'cardViews', 'schools'];

    const passing = ['sessions', 'tickets', 'messageDrafts'];
    for (const name of Object.keys(collections).filter((n) => ![...moved, ...passing].includes(n)))
      expect(now[name]).toMatchObject(collections[name]);
    expect(now.schools).toMatchObject(
      collections.schools.map(({ rootContextId, ...kept }) => ({
        ...kept,
        rootDeploymentId: null,
      })),
    );
    expect(now.cardViews).toEqual(collections.cardViews.map(({ hiddenAt, ...view }) => view));
    expect(now.dismissals.map(({ cardId, at }) => [cardId, at])).toEqual(
      collections.cardViews.filter((view) => view.hiddenAt).map((v) => [v.cardId, v.hiddenAt]),
    );
    const { generation, work, sync, staffLaunchAt, ...entered } = old;
    expect(now.courses).toMatchObject([{ ...entered, launchAt: staffLaunchAt }]);
    expect([now.parts, now.rosters]).toEqual([undefined, undefined]);

    const kept = (await loadReading(await findCourse(old.key))).facts;
    for (const name of ['people', 'posts', 'events', 'duties', 'groups', 'assignments', 'gaps'])
      expect(inAnyOrder(kept[name])).toEqual(inAnyOrder(facts[name]));
    expect(kept.topics.map(({ id, audience }) => [id, audience.rules]).sort()).toEqual(
      facts.topics.map(({ id, audience }) => [id, audience.grants]).sort(),
    );
    expect(await hasWork(old.key)).toBe(true);
  }

  /** Fails every write after the first `count`, as if the process had been killed there. */
  function stopWritingAfter(count) {
    let made = 0;
    const writes = 'insertMany bulkWrite updateOne updateMany findOneAndUpdate deleteMany drop';
    for (const name of writes.split(' ')) {
      const real = mongoose.mongo.Collection.prototype[name];
      jest.spyOn(mongoose.mongo.Collection.prototype, name).mockImplementation(function (...args) {
        return made++ < count ? real.apply(this, args) : Promise.reject(new Error('killed'));
      });
    }
  }

  test('has visits and flag history to lose', () => {
    expect(facts.people.flatMap(({ visits }) => visits ?? []).length).toBeGreaterThan(5);
    expect(collections.flagEpisodes.length).toBeGreaterThan(0);
  });

  test('loses nothing, wherever the migration is stopped before it is run again', async () => {
    let stops = 0;
    for (let wasStopped = true; wasStopped; stops += 3) {
      await restoreDatabase(collections);
      stopWritingAfter(stops);
      wasStopped = await migrate().then(
        () => false,
        (error) => error.message === 'killed',
      );
      jest.restoreAllMocks();
      await migrate();
      await expectNothingLost();
    }
    expect(stops).toBeGreaterThan(15);
  });

  test('loses nothing when two processes migrate at once', async () => {
    await restoreDatabase(collections);
    await Promise.all([migrate(), migrate()]);
    await expectNothingLost();
  });

  test('finishes an erasure that was interrupted', async () => {
    const left = { ...collections.goalNotes[0], _id: new mongoose.Types.ObjectId() };
    const goalNotes = [...collections.goalNotes, { ...left, studentId: erasedId }];
    await restoreDatabase({ ...collections, goalNotes });
    await migrate();
    expect((await dumpDatabase()).goalNotes).toEqual(collections.goalNotes);
  });

  test('keeps the visits from a back-up that names a reading which it lacks', async () => {
    const generation = { ...old.generation, blobs: { reading: 'replaced' } };
    await restoreDatabase({ ...collections, courses: [{ ...old, generation }] });
    await migrate();
    const visitsOf = ({ people }) => people.map(({ id, visits }) => [id, visits]).sort();
    expect(visitsOf(await findObserved(old.key))).toEqual(visitsOf(facts));
  });
});
