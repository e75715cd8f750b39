import mongoose from 'mongoose';
import { SECOND } from '../../server/course/time.ts';
import { saveSettings } from '../../server/store/courses.ts';
import { requestWork } from '../../server/store/work.ts';
import type { Figure } from '../figures.ts';
import { skipToMonday } from '../support/monday.ts';
import { requireProc, treeOf } from '../support/process-tree.ts';
import { until } from '../support/processes.ts';
import { count, holds, launchAdmin, seconds, withServer } from './server.ts';

const STUDENTS = 300;
const OUTAGE = 10 * SECOND;
/** How many letters have arrived when each blow falls. */
const [OUTAGE_AFTER, SIGTERM_AFTER] = [20, 120];

/** Canvas fails for ten seconds during a digest. When it has resumed, all of Kith gets SIGTERM. */
export async function digestOutage(): Promise<Figure[]> {
  requireProc();
  await skipToMonday();
  return withServer({}, async (server) => {
    const sample = { students: STUDENTS, weeks: 3, coursework: false };
    const campus = await server.addCampus({ sample, behaviour: { latencyMs: 50 } });
    const teacher = await campus.connect();
    const admin = await launchAdmin(campus);
    const { conversations } = campus.world;
    const letters = (...statuses: string[]): Promise<number> =>
      mongoose.connection.collection('messages').countDocuments({ status: { $in: statuses } });

    let downAt: number | undefined;
    campus.sim.behaviour.fault = () => {
      if (conversations.length >= OUTAGE_AFTER) downAt ??= Date.now();
      return downAt !== undefined && Date.now() < downAt + OUTAGE ? '5xx' : null;
    };
    const { key } = await campus.stored();
    await saveSettings(key, { studentDigest: true });
    await requestWork(key, 'routine');
    await until(async () => (await campus.stored()).digestFaults !== null, 90);
    const pages = [await teacher.get('/this-week'), await admin.get('/admin')];

    await until(() => Promise.resolve(conversations.length >= SIGTERM_AFTER), 90, 20);
    for (const pid of treeOf(server.pid())) if (pid !== server.pid()) process.kill(pid, 'SIGTERM');
    const stopping = await server.stop('SIGTERM');
    const unsent = await letters('waiting', 'failed');
    await server.start();
    await until(async () => (await letters('waiting', 'failed', 'sending')) === 0, 120);

    const all = await letters('sent', 'unknown');
    const unknown = await letters('unknown');
    const reached = new Set(conversations.map(({ participantIds }) => participantIds[1])).size;
    return [
      count('letters', all, { atLeast: 0.8 * STUDENTS }),
      count('requests that met the outage', campus.sim.counters.faults, { atLeast: 1 }),
      holds(
        'the teacher and the admin were told',
        pages.every(({ text }) => text.includes('have not been sent')),
      ),
      count('letters unsent at SIGTERM', unsent, { atLeast: 1 }),
      seconds('from SIGTERM to exit', stopping, { atMost: 10 }),
      count('unknown in the end', unknown, { atMost: 3 }),
      count('delivered', reached, { atLeast: all - unknown }),
      count('delivered twice', conversations.length - reached, { atMost: 0 }),
    ];
  });
}
