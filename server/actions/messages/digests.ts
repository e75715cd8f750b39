import { attentionList } from '../../analysis/flags/list.ts';
import { max, min } from 'd3-array';
import { peopleById, studentsOf } from '../../course/people.ts';
import { mayViewPerson, sectionLimitOf } from '../../course/staff-scope.ts';
import { HOUR, MINUTE, SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { updateNotices } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listFollowUps } from '../../store/entered/follow-ups.ts';
import { listDeliveries, withdrawDeliveries } from '../../store/entered/messages.ts';
import type { Delivery } from '../../store/entered/messages.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { loadFlaggedIds } from '../follow-ups/flagged.ts';
import { notSetAside } from '../follow-ups/rules.ts';
import { loadClass, loadOutline, summaryOf } from '../published/load.ts';
import type { ConfirmContext } from '../published/confirm.ts';
import { currentCards } from '../suggestions/current-cards.ts';
import { reasonInWords } from '../suggestions/reason-words.ts';
import { linkTitleOf, SENDERS, sendMessages } from './send.ts';
import type { Letter } from './send.ts';

/** Launches bring a sync every few minutes, and a recipient whom Canvas refuses stays refused. */
const RETRY_REFUSED_AFTER = 6 * HOUR;
const RETRY_AFTER_OUTAGE = 30 * SECOND;

/**
 * Sends the digests that are turned on and have not yet gone out for the named week. Gives when to
 * try again, if some letters are left.
 */
export async function sendDigests(
  config: Config,
  school: School,
  stored: StoredCourse,
  week: string,
  stop?: AbortSignal,
): Promise<Time | null> {
  const { settings, connection } = stored;
  if (!school.switches.messaging || !connection) return null;
  const now = Date.now();
  const digests = [
    { name: 'staff', on: settings.staffDigest, write: () => staffLetters(school, stored, now) },
    {
      name: 'students',
      on: settings.studentDigest && settings.suggestions,
      write: () => studentLetters({ config, stored, now, patience: MINUTE }),
    },
  ];
  const all: Delivery[] = [];
  const retries: (Time | undefined)[] = [];
  for (const { name, write } of digests.filter(({ on }) => on)) {
    const match = { courseKey: stored.key, key: `digest-${name}-${week}` };
    const earlier = await listDeliveries(match);
    const isDue = earlier.length === 0 || (retryTimeOf(earlier) ?? Infinity) <= now;
    // An outage that has just met one digest would cost the next its first letters too.
    if (isDue && all.some((delivery) => isInDoubt(delivery) && delivery.at >= now))
      retries.push(Date.now() + RETRY_AFTER_OUTAGE);
    else if (isDue) {
      const letters = await write();
      await withdrawDeliveries(
        match,
        letters.map(({ recipientId }) => recipientId),
      );
      const { key } = match;
      const senderId = connection.userId;
      await sendMessages(config, { school, course: stored, senderId, key, letters, stop });
    }
    const deliveries = isDue ? await listDeliveries(match) : earlier;
    retries.push(retryTimeOf(deliveries));
    all.push(...deliveries);
  }
  await updateNotices(stored.key, { digestFaults: faultsIn(all) });
  return min(retries, (at) => at) ?? null;
}

const isUnsent = ({ status }: Delivery): boolean => status === 'waiting' || status === 'failed';
const isInDoubt = ({ status }: Delivery): boolean => status === 'unknown' || status === 'sending';

/** Each try in a lasting outage costs a letter, so the wait doubles with each. */
function retryTimeOf(deliveries: Delivery[]): Time | undefined {
  const unsent = deliveries.filter(isUnsent);
  if (unsent.length === 0) return undefined;
  const doublings = Math.max(0, deliveries.filter(isInDoubt).length - SENDERS);
  const wait = unsent.every(({ refused }) => refused)
    ? RETRY_REFUSED_AFTER
    : Math.min(RETRY_AFTER_OUTAGE * 2 ** doublings, RETRY_REFUSED_AFTER);
  return (max(deliveries, ({ at }) => at) ?? 0) + wait;
}

function faultsIn(deliveries: Delivery[]): StoredCourse['digestFaults'] {
  const [unsent, unknown] = [deliveries.filter(isUnsent), deliveries.filter(isInDoubt)];
  const at = max([...unsent, ...unknown], (delivery) => delivery.at);
  if (at === undefined) return null;
  return { at, unknown: unknown.length, unsent: unsent.length, why: unsent.at(-1)?.why ?? '' };
}

async function staffLetters(school: School, stored: StoredCourse, now: Time): Promise<Letter[]> {
  const published = await loadClass(stored);
  if (!published) return [];
  const { course, summaries } = published;
  const people = peopleById(course);
  const flaggedIds = await loadFlaggedIds(school, stored, published);
  const open = notSetAside(published, flaggedIds, await listFollowUps(stored.key), now);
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

async function studentLetters(context: ConfirmContext): Promise<Letter[]> {
  const { stored } = context;
  const course = await loadOutline(stored);
  if (!course) return [];
  const studentIds = studentsOf(course).map(({ id }) => id);
  return [...(await currentCards(context, studentIds))].flatMap(([recipientId, cards]) => {
    if (cards.length === 0) return [];
    // No excerpts: a message outlives the post's audience, and its deletion.
    const body = [
      `Some discussions in ${stored.name} that you might like to join:`,
      ...cards.map(
        (card) => `${linkTitleOf(card)} (${reasonInWords(card.reason)})\n${card.url ?? ''}`,
      ),
      'To stop these messages, choose “Opt out” in Class Connections.',
    ];
    return { recipientId, subject: 'Discussions to join this week', body: body.join('\n\n') };
  });
}
