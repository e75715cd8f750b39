import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { beforeEach, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import request from 'supertest';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { refreshCourse } from '../../server/actions/sync/refresh-course.ts';
import { analyse } from '../../server/analysis/analyse.ts';
import { createApp } from '../../server/pages/app.ts';
import { listDismissals } from '../../server/store/card-views.ts';
import { findCourse, listCourses } from '../../server/store/courses.ts';
import { isErased } from '../../server/store/erasures.ts';
import { listGoalCorrections } from '../../server/store/goal-corrections.ts';
import { listGrants } from '../../server/store/grants.ts';
import { checkFormat, migrate } from '../../server/store/migrations.ts';
import { listSchools } from '../../server/store/schools.ts';
import { unseal } from '../../server/store/secrets.ts';
import { startSession } from '../../server/store/sessions.ts';
import { listOptedOutIds } from '../../server/store/student-choices.ts';
import { seizeCourse } from '../../server/store/work.ts';
import { readConfig } from '../../server/system/config.ts';
import { useDatabase } from '../support/database.ts';

const uri = useDatabase();
const DUMPS = new URL('dumps/', import.meta.url);
const format = () => mongoose.connection.collection('format');

beforeEach(async () => {
  for (const { name } of await mongoose.connection.listCollections())
    await mongoose.connection.collection(name).deleteMany({});
});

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
  const dump = mongoose.mongo.BSON.EJSON.parse(
    gunzipSync(readFileSync(new URL(file, DUMPS))).toString(),
  );
  for (const [name, rows] of Object.entries(dump.collections)) {
    if (rows.length > 0) await mongoose.connection.collection(name).insertMany(rows);
  }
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
  for (const path of [
    '/this-week',
    '/everyone',
    '/class-map',
    '/goals',
    '/paths',
    '/accuracy',
    '/impact',
  ])
    await staff(path);
  expect(await staff(`/students/${studentId}`)).toContain('Spoke after class');
  expect(await open(studentId, 'student', 'student', '/student')).toMatch(
    /Half a thought[^]*become a planner|become a planner[^]*Half a thought/,
  );

  const before = await loadCourse(await findCourse(key));
  const job = {
    config,
    school,
    held: await seizeCourse(key),
    work: 'rescore',
    signal: new AbortController().signal,
  };
  await refreshCourse(job, async (input) => analyse(input));
  const after = await loadCourse(await findCourse(key));
  expect(after.course.posts.length).toBeGreaterThan(100);
  expect([...after.results.keys()]).toEqual([...before.results.keys()]);
});
