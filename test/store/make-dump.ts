// Writes dumps/format-N.json.gz: a generated course with a row of everything that people enter.
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import mongoose from 'mongoose';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { eraseStudent } from '../../server/actions/records/erase.ts';
import { startMongo, withDatabase } from '../../server/demo/mongodb.ts';
import { startStack } from '../support/stack.ts';
import { dumpDatabase } from './dump.ts';

const mongo = await startMongo();
const sample = { students: 12, weeks: 6, plantedShare: 0.25 };
const stack = await startStack({ sample }, withDatabase(mongo.uri, `kith-dump-${randomUUID()}`));
const teacher = await stack.connect();
const [studentId, leaverId] = stack.ordinaryIds;
const erasedId = stack.ordinaryIds.at(-1);
const [student, leaver] = [await stack.launch(studentId), await stack.launch(leaverId)];
const { results, course } = await loadCourse(await stack.stored());
const card = results.get(studentId).suggested[0].target.id;
const note = [...results.values()].flatMap(({ notes }) => notes)[0].noteId;

async function enter(tab, path, fields) {
  const { status, text } = await tab.post(path, fields);
  if (status >= 400) throw new Error(`${path}: ${text}`);
}
await enter(student, '/student/notes', {
  formKey: randomUUID(),
  text: 'I want to become a planner.',
});
await enter(student, '/student/draft', { formKey: randomUUID(), text: 'Half a thought' });
await enter(student, '/student/dismiss', { card });
await enter(leaver, '/student/opt-out', { optedOut: 'true' });
await enter(teacher, '/settings', {
  listLength: '7',
  suggestions: 'on',
  breakFrom: '2021-03-13',
  breakTo: '2021-03-14',
});
await enter(teacher, '/goals/corrections', { note, hasGoal: 'false' });
await enter(teacher, '/follow-ups', {
  student: studentId,
  key: randomUUID(),
  kind: 'dismissed',
  note: 'Spoke after class',
});
await enter(teacher, '/messages', {
  key: randomUUID(),
  to: leaverId,
  subject: 'Hello',
  body: 'How is it going?',
});
await enter(teacher, '/filter', { filter: `section-${course.sections[0].id}` });
await eraseStudent(stack.school.id, erasedId, null);
await stack.sync('full');

const collections = await dumpDatabase();
const dump = { secret: stack.config.secrets[0], studentId, leaverId, erasedId, collections };
const path = new URL(`dumps/format-${collections.format[0].version}.json.gz`, import.meta.url);
await writeFile(path, gzipSync(mongoose.mongo.BSON.EJSON.stringify(dump)), { flag: 'wx' });
console.log(
  Object.entries(collections)
    .map(([name, rows]) => `${name}: ${rows.length}`)
    .join('\n'),
);
await mongoose.connection.dropDatabase();
await stack.stop();
await mongo.stop();
