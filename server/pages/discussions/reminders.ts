import { groups } from 'd3-array';
import { isOpenTo } from '../../course/audience.ts';
import type { Owed, Progress } from '../../course/progress.ts';
import type { Person } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { datesFor } from '../format/dates.ts';
import { clip } from '../format/labels.ts';
import type { Staff } from '../scope/staff.ts';
import { discussionFor, loadStandings } from './standings.ts';
import type { Standing, Standings } from './standings.ts';
import { repliesInWords } from './words.ts';

const TITLE_LENGTH = 120;
const THANKS =
  'If you have just done it, thank you. If something is in the way, reply here and tell me.';

export interface Reminders {
  title: string;
  /** Students with the same dates and the same left to do share a wording. */
  parts: { recipients: Person[]; subject: string; text: string }[];
}

/** Those who owe it and can still post. Nobody owes anything until there is a requirement. */
export function toRemind(
  { course, now }: Staff,
  { requirement, students }: Standings,
  owes: Owed,
): Standing[] {
  if (!requirement) return [];
  return students[owes].filter(({ student, progress }) =>
    isOpenTo(course, progress.topic, student, now),
  );
}

export async function remindersFor(
  staff: Staff,
  discussionId: string,
  owes: Owed,
): Promise<Reminders> {
  const discussion = discussionFor(staff, discussionId);
  const owing = toRemind(staff, await loadStandings(staff, discussion), owes);
  const title = clip(discussion.title, TITLE_LENGTH);
  const subject = `${owes === 'first-post' ? 'Your first post' : 'Your replies'} in ${title}`;
  const parts = groups(owing, ({ progress }) => wordingFor(staff, title, progress)).map(
    ([text, same]) => ({ recipients: same.map(({ student }) => student), subject, text }),
  );
  return { title, parts };
}

function wordingFor({ course, now }: Staff, title: string, progress: Progress): string {
  const { firstPost, replies, discussion } = progress;
  // The reader's own zone may not be the students'.
  const { timeZone } = course.calendar;
  const dates = datesFor(timeZone, timeZone, now);
  const due = (at: Time | null, [is, was]: [string, string]): string => {
    if (at === null) return '';
    return at < now
      ? ` ${was} due ${dates.deadline(at)}, and the discussion is still open.`
      : ` ${is} due ${dates.deadline(at)}.`;
  };
  const left = replies.required - replies.count;
  const asked = `The discussion asks for ${repliesInWords(replies.required)} to classmates`;
  const by =
    replies.dueAt !== null && replies.dueAt >= now ? ` by ${dates.deadline(replies.dueAt)}` : '';
  const text =
    firstPost.doneAt === null
      ? `I don’t see your first post in “${title}” yet.${due(firstPost.dueAt, ['It is', 'It was'])}` +
        (left > 0 ? ` ${asked.replace('asks', 'also asks')}${by}.` : '')
      : `Thank you for your post in “${title}”. ${asked}, and I see ${replies.count === 0 ? 'none' : replies.count} from you so far.` +
        due(
          replies.dueAt,
          replies.required === 1 ? ['It is', 'It was'] : ['They are', 'They were'],
        );
  // Canvas sends a group's members on from the root to their own copy.
  return [text, discussion.root.url, THANKS].filter(Boolean).join('\n\n');
}
