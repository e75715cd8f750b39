import { glanceFor } from '../../actions/student/glance.ts';
import type { Glance, GlanceContext } from '../../actions/student/glance.ts';
import { AUDIENCE_LIFETIME } from '../../course/audience.ts';
import type { Id } from '../../course/record.ts';
import { listDrafts } from '../../store/entered/goal-notes.ts';
import type { Preferences } from '../../store/entered/student-choices.ts';
import type { Language } from '../../system/languages.ts';
import { datesFor } from '../format/dates.ts';
import type { DateFormats } from '../format/dates.ts';
import type { PersonView } from '../format/person.ts';
import { answerView, cardView, namesOf } from './cards.ts';
import type { StudentAnswer, StudentCard } from './cards.ts';
import { markOfWritten } from './latest.ts';
import { notesView } from './notes.ts';
import type { NotesView } from './notes.ts';
import { progressLine } from './standing.ts';
import type { ProgressLine } from './standing.ts';

/** Why a page has no cards. Its words are the messages `lack.KIND` and `lack.KIND.text`. */
type Lack =
  | 'off'
  | 'opted-out'
  | 'not-ready'
  | 'stale'
  | 'held'
  | 'unconfirmed'
  | 'new-here'
  | 'updating'
  | 'not-here'
  | 'post-first'
  | 'caught-up';

/** All that is on one student's page, for them or for staff who preview it. */
export interface StudentPageContents extends NotesView, Preferences {
  language: Language;
  dates: DateFormats;
  progress: ProgressLine[];
  answers: StudentAnswer[];
  /** Who wrote the answers, each once. */
  answerers: { faces: PersonView[]; names: string };
  cards: StudentCard[];
  /** The ids of those that have never been on their page. */
  newIds: Id[];
  /** How many more the student has, which the reader may not see. */
  withheld: number;
  lack: Lack;
  /** Canvas has yet to confirm what the page would show. */
  isHeld: boolean;
  /** For `student.js`: where the student may have written since the last sync, and what is known. */
  latest: { topicIds: Id[]; written: string };
}

interface Reader {
  language: Language;
  timeZone: string | null;
  seesDrafts: boolean;
}

export async function contentsFor(
  subject: GlanceContext,
  { language, timeZone, seesDrafts }: Reader,
): Promise<StudentPageContents> {
  const { stored, studentId, now } = subject;
  const [glance, drafts] = await Promise.all([
    glanceFor(subject),
    seesDrafts ? listDrafts({ courseKey: stored.key, studentId }) : [],
  ]);
  const { cards, optedOut, informed, withheld } = glance;
  const dates = datesFor(timeZone ?? glance.timeZone, glance.timeZone, now, language.locale);
  const voice = { language, dates, now };
  const answers = glance.answers.map((answer) => answerView(answer, voice));
  const faces = [...new Map(answers.map(({ person }) => [person.id, person])).values()];
  const views = new Map(glance.views.map((view) => [view.cardId, view]));
  const opened = cards.filter(({ id }) => views.get(id)?.openedAt !== undefined);
  const topicIds = [
    ...opened.map(({ topicId }) => topicId),
    ...glance.progress.filter(({ mayPost }) => mayPost).map(({ topic }) => topic.id),
  ];
  return {
    ...notesView(glance.notes, drafts, glance.verdicts),
    optedOut,
    informed,
    language,
    dates,
    progress: glance.progress.map((each) => progressLine(each, voice)),
    answers,
    answerers: { faces, names: namesOf(faces, language) },
    cards: cards.map((card) => cardView(card, voice)),
    newIds: cards.map(({ id }) => id).filter((id) => !views.has(id)),
    withheld,
    lack: lackFor(subject, glance),
    isHeld: glance.state === 'waiting',
    latest: { topicIds: [...new Set(topicIds)], written: markOfWritten(glance.written) },
  };
}

function lackFor({ stored, now, reference }: GlanceContext, glance: Glance): Lack {
  const { settings, generation } = stored;
  const { state, optedOut, progress } = glance;
  if (optedOut) return 'opted-out';
  if (!settings.suggestions) return 'off';
  if (state === 'not-ready' || !generation) return 'not-ready';
  if (now - generation.syncedAt > AUDIENCE_LIFETIME) return 'stale';
  if (state === 'new-here') return state;
  if (state !== 'confirmed')
    return ({ changed: 'updating', waiting: 'held', unknown: 'unconfirmed' } as const)[state];
  if (reference !== undefined && progress.length === 0) return 'not-here';
  const isLocked = progress.some(
    ({ topic, owes }) => topic.audience.postFirst && owes === 'first-post',
  );
  return isLocked ? 'post-first' : 'caught-up';
}
