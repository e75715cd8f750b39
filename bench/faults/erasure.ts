import { randomUUID } from 'node:crypto';
import { listAudit } from '../../server/store/audit.ts';
import { isErased } from '../../server/store/entered/erasures.ts';
import { listGoalNotes } from '../../server/store/entered/goal-notes.ts';
import { holdersOf } from '../../test/support/search.ts';
import { timed } from '../figures.ts';
import type { Figure } from '../figures.ts';
import { until } from '../support/processes.ts';
import { count, holds, launchAdmin, seconds, withServer } from './server.ts';

const [NAME, NOTE] = ['Quillon Zephyrine', 'Learn the theremin'];

/** The server is killed as soon as the erasure has marked the student, and is started again. */
export function killedErasure(): Promise<Figure[]> {
  return withServer({}, async (server) => {
    const campus = await server.addCampus({ sample: { students: 200, weeks: 5 } });
    const [student, schoolId] = [campus.ordinaryIds[0]!, campus.school.id];
    campus.world.users.get(student)!.name = NAME;
    await campus.connect();
    const tab = await campus.launch(student);
    await tab.post('/student/notes', { formKey: randomUUID(), text: NOTE });
    const { key } = await campus.settled();
    const admin = await launchAdmin(campus);
    const hasNote = async (): Promise<boolean> => (await listGoalNotes(key, student)).length > 0;

    const form = { student, confirmation: 'erase' };
    const request = admin.post('/admin/records/erase', form).catch(() => null);
    await until(() => isErased(schoolId, student), 60, 1);
    await server.stop('SIGKILL');
    await request;
    const wasHalfWay = await hasNote();

    await server.start();
    const looks = { early: 0, done: 0 };
    const finishing = await timed(() =>
      until(
        async () => {
          const { text } = await admin.get(`/admin/records?student=${student}`);
          const saysDone = text.includes('has been erased');
          if (await hasNote()) looks[saysDone ? 'done' : 'early']++;
          return saysDone;
        },
        120,
        1000,
      ),
    );
    const { generation } = await campus.settled();
    const left = [...(await holdersOf(NAME)), ...(await holdersOf(NOTE))];
    const entries = await listAudit(schoolId, { userId: student });
    return [
      holds('the note was still stored after the kill', wasHalfWay),
      count('looks at the admin page while it was', looks.early + looks.done, { atLeast: 1 }),
      count('of those, saying "erased"', looks.done, { atMost: 0 }),
      seconds('finished by itself, after the restart', finishing.seconds, { atMost: 60 }),
      count('collections that hold the name or the note', left.length, { atMost: 0 }),
      count('audit entries', entries.filter(({ action }) => action === 'erasure').length, {
        atLeast: 1,
        atMost: 1,
      }),
      holds('the course has results again', Boolean(generation?.scoredAt)),
    ];
  });
}
