import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Id } from '../../server/course/record.ts';
import type { HttpPage, Tab } from '../../test/support/tab.ts';

const TRIES = 60;

/** One course's teacher and student, and every write that Kith has acknowledged to them. */
export interface Pair {
  teacher: Tab;
  student: Tab;
  studentId: Id;
  /** The rows of the roster page, which never change. */
  rosterSize: number;
  notes: string[];
  statuses: string[];
  messages: string[];
  listLength: number | null;
}

export interface Tally {
  pages: number;
  brokenPages: number;
  retries: number;
}

/** Repeats a request that was cut off or met a server error, as a user would. */
async function insist(tally: Tally, request: () => Promise<HttpPage>): Promise<HttpPage> {
  for (let tries = 0; tries < TRIES; tries++) {
    const page = await request().catch(() => null);
    if (page && page.status < 400) return page;
    if (page && page.status < 500) throw new Error(`Refused with ${page.status}: ${page.text}`);
    tally.retries++;
    await sleep(500);
  }
  throw new Error('Kith did not come back.');
}

/** A round of everything that people enter, and a look at the course. */
export async function visit(pair: Pair, tally: Tally): Promise<void> {
  const { teacher, student, studentId } = pair;
  const key = randomUUID();
  const text = `I want to finish ${key}.`;
  await insist(tally, () => student.post('/student/notes', { formKey: key, text }));
  pair.notes.push(text);

  await insist(tally, () =>
    teacher.post('/follow-ups', { student: studentId, key, kind: 'snoozed', note: key }),
  );
  pair.statuses.push(key);

  const listLength = 1 + (pair.notes.length % 50);
  await insist(tally, () =>
    teacher.post('/settings', { listLength: String(listLength), suggestions: 'on' }),
  );
  pair.listLength = listLength;

  const message = { key: randomUUID(), to: studentId, subject: key, body: 'How is it going?' };
  const send = (): Promise<HttpPage> => insist(tally, () => teacher.post('/messages', message));
  await Promise.all([send(), send()]);
  pair.messages.push(key);

  const roster = await insist(tally, () => teacher.get('/everyone'));
  tally.pages++;
  if (rowsIn(roster) !== pair.rosterSize) tally.brokenPages++;
}

function rowsIn({ html }: HttpPage): number {
  return new Set(html.match(/href="\/students\/\d+"/g)).size;
}
