import { attentionList } from '../../analysis/flags/list.ts';
import { peopleById, studentsOf } from '../../course/people.ts';
import { mayViewPerson, sectionLimitOf } from '../../course/staff-scope.ts';
import { HOUR } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listFollowUps } from '../../store/entered/follow-ups.ts';
import { listDeliveries } from '../../store/entered/messages.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { loadFlaggedIds } from '../follow-ups/flagged.ts';
import { latestByStudent, setsAside } from '../follow-ups/rules.ts';
import { loadClass, loadOutline, summaryOf } from '../published/load.ts';
import { currentCards } from '../suggestions/current-cards.ts';
import { linkTitleOf, sendMessages } from './send.ts';
import type { Letter } from './send.ts';

/** Launches bring a sync every few minutes, and a recipient whom Canvas refuses stays refused. */
const RETRY_AFTER = 6 * HOUR;

/** Sends the digests that are turned on and have not yet gone out for the named week. */
export async function sendDigests(
  config: Config,
  school: School,
  stored: StoredCourse,
  week: string,
): Promise<void> {
  const { settings, connection } = stored;
  if (!school.switches.messaging || !connection) return;
  const now = Date.now();
  const digests = [
    { name: 'staff', on: settings.staffDigest, write: () => staffLetters(school, stored, now) },
    {
      name: 'students',
      on: settings.studentDigest && settings.suggestions,
      write: () => studentLetters(stored, now),
    },
  ];
  for (const { name, write } of digests.filter(({ on }) => on)) {
    const key = `digest-${name}-${week}`;
    const earlier = await listDeliveries({ courseKey: stored.key, key });
    const isRetryDue = earlier.some(
      ({ status, at }) => status === 'failed' && now - at >= RETRY_AFTER,
    );
    if (earlier.length > 0 && !isRetryDue) continue;
    const letters = await write();
    await sendMessages(config, {
      school,
      course: stored,
      senderId: connection.userId,
      key,
      letters,
    });
  }
}

async function staffLetters(school: School, stored: StoredCourse, now: Time): Promise<Letter[]> {
  const published = await loadClass(stored);
  if (!published) return [];
  const { course, summaries } = published;
  const people = peopleById(course);
  const latest = latestByStudent(await listFollowUps(stored.key));
  const open = (await loadFlaggedIds(school, stored, published)).filter((id) => {
    const followUp = latest.get(id);
    return !followUp || !setsAside(published, followUp, now);
  });
  return stored.staffIds.flatMap((recipientId) => {
    const limit = sectionLimitOf(people.get(recipientId));
    const order = open.filter((id) => mayViewPerson(course, limit, id));
    const lines = attentionList(order, summaries, stored.settings).listedIds.map(
      (id) => `- ${people.get(id)?.name ?? ''}: ${summaryOf(summaries, id).flags[0]?.reason ?? ''}`,
    );
    if (lines.length === 0) return [];
    const body = [
      `These students in ${stored.name} may need you this week:`,
      lines.join('\n'),
      'Open Class Connections in the course to see more or to write to them.',
    ];
    return { recipientId, subject: 'Who needs attention this week', body: body.join('\n\n') };
  });
}

async function studentLetters(stored: StoredCourse, now: Time): Promise<Letter[]> {
  const course = await loadOutline(stored);
  if (!course) return [];
  const studentIds = studentsOf(course).map(({ id }) => id);
  return [...(await currentCards(stored, studentIds, now))].flatMap(([recipientId, cards]) => {
    if (cards.length === 0) return [];
    // No excerpts: a message outlives the post's audience, and its deletion.
    const body = [
      `Some discussions in ${stored.name} that you might like to join:`,
      ...cards.map((card) => `${linkTitleOf(card)} (${card.reason})\n${card.url ?? ''}`),
      'To stop these messages, choose “Opt out” in Class Connections.',
    ];
    return { recipientId, subject: 'Discussions to join this week', body: body.join('\n\n') };
  });
}
