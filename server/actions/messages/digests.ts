import { peopleById, studentsOf } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';
import { HOUR } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listFollowUps } from '../../store/follow-ups.ts';
import { listDeliveries } from '../../store/messages.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { currentCards } from '../suggestions/current-cards.ts';
import { setsAside } from '../follow-ups/rules.ts';
import { loadCourse } from '../published/load-course.ts';
import type { LoadedCourse } from '../published/load-course.ts';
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
    { name: 'staff', on: settings.staffDigest, write: staffLetters },
    { name: 'students', on: settings.studentDigest && settings.suggestions, write: studentLetters },
  ];
  for (const { name, write } of digests.filter(({ on }) => on)) {
    const key = `digest-${name}-${week}`;
    const earlier = await listDeliveries({ courseKey: stored.key, key });
    const isRetryDue = earlier.some(
      ({ status, at }) => status === 'failed' && now - at >= RETRY_AFTER,
    );
    if (earlier.length > 0 && !isRetryDue) continue;
    const loaded = await loadCourse(stored);
    if (!loaded) return;
    const letters = await write(stored, loaded, now);
    await sendMessages(config, {
      school,
      course: stored,
      senderId: connection.userId,
      key,
      letters,
    });
  }
}

async function staffLetters(
  stored: StoredCourse,
  loaded: LoadedCourse,
  now: Time,
): Promise<Letter[]> {
  const people = peopleById(loaded.course);
  const latest = new Map(
    (await listFollowUps(stored.key)).map((followUp) => [followUp.studentId, followUp]),
  );
  const isSetAside = (id: Id): boolean => {
    const followUp = latest.get(id);
    return (
      !!followUp && setsAside(loaded.course, followUp, loaded.results.get(id)?.flags ?? [], now)
    );
  };
  const waiting = loaded.snapshot.attention.order
    .filter((id) => !isSetAside(id))
    .flatMap((id) => people.get(id) ?? []);
  return stored.staffIds.flatMap((recipientId) => {
    const teaches = people.get(recipientId)?.teaches ?? [];
    const maySee = ({ sectionIds }: Person): boolean =>
      teaches === 'course' || sectionIds.some((id) => teaches.includes(id));
    const lines = waiting
      .filter(maySee)
      .slice(0, stored.settings.listLength)
      .map(({ id, name }) => `- ${name}: ${loaded.results.get(id)?.flags[0]?.reason ?? ''}`);
    if (lines.length === 0) return [];
    const body = [
      `These students in ${stored.name} may need you this week:`,
      lines.join('\n'),
      'Open Class Connections in the course to see more or to write to them.',
    ];
    return { recipientId, subject: 'Who needs attention this week', body: body.join('\n\n') };
  });
}

async function studentLetters(
  stored: StoredCourse,
  loaded: LoadedCourse,
  now: Time,
): Promise<Letter[]> {
  const studentIds = studentsOf(loaded.course).map(({ id }) => id);
  return [...(await currentCards(stored, loaded, studentIds, now))].flatMap(
    ([recipientId, cards]) => {
      if (cards.length === 0) return [];
      // No excerpts: a message outlives the post's audience, and its deletion.
      const body = [
        `Some discussions in ${stored.name} that you might like to join:`,
        ...cards.map((card) => `${linkTitleOf(card)} (${card.reason})\n${card.url ?? ''}`),
        'To stop these messages, choose “Opt out” in Class Connections.',
      ];
      return { recipientId, subject: 'Discussions to join this week', body: body.join('\n\n') };
    },
  );
}
