// All that one student may be shown of the course now. Every page and message takes it from here.
import type { NoteVerdict } from '../../analysis/goals/types.ts';
import { excerptOf, withoutOptedOut } from '../../analysis/suggestions/cards/cards.ts';
import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import { isPresent } from '../../analysis/suggestions/cards/eligibility.ts';
import type { OfferContext } from '../../analysis/suggestions/cards/eligibility.ts';
import { cardIdOf } from '../../analysis/suggestions/types.ts';
import type { CardView, Suggestion } from '../../analysis/suggestions/types.ts';
import { accessOncePosted, takesThreadedReplies } from '../../course/audience.ts';
import type { CoursePart } from '../../course/course.ts';
import { peopleById } from '../../course/people.ts';
import type { Progress } from '../../course/progress.ts';
import type { GoalNote, Id, Person, Topic } from '../../course/record.ts';
import { linkTo, postsById, threadsOf, topicsById } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listDismissals } from '../../store/entered/dismissals.ts';
import { listGoalNotes } from '../../store/entered/goal-notes.ts';
import { findPreferences } from '../../store/entered/student-choices.ts';
import type { Preferences } from '../../store/entered/student-choices.ts';
import { findCardViews } from '../../store/observed/card-views.ts';
import { listLatestPosts } from '../../store/observed/latest-posts.ts';
import type { LatestPosts } from '../../store/observed/latest-posts.ts';
import type { ConfirmedPart } from '../published/confirm.ts';
import { loadDetails, loadOpenThreadIds, loadOwn, loadPart } from '../published/load.ts';
import type { OwnResults } from '../published/load.ts';
import { cardsGiven, underGoals } from '../suggestions/cards-given.ts';
import {
  closestTo,
  distinct,
  inTurn,
  isTakenUp,
  newGoalWords,
  restoredIn,
  withRestored,
} from './candidates.ts';
import { confirmOwn } from './confirm-own.ts';
import type { OwnWritten } from './confirm-own.ts';
import { ownProgress } from './own-progress.ts';
import type { OwnSubject } from './own-progress.ts';

const EMBEDDED_CARDS = 3;

export interface GlanceContext extends OwnSubject {
  /** For staff whom Canvas limits to some sections. */
  mayView?: (id: Id | null) => boolean;
}

/** A reply to one of the student's posts. */
export interface AnswerToMe {
  author: Pick<Person, 'id' | 'name'>;
  topic: Pick<Topic, 'id' | 'title'>;
  excerpt: string;
  at: Time;
  url: string | null;
  /** `closed`: Canvas would take no reply to it. */
  state: 'open' | 'answered' | 'closed';
}

/** What the student has entered, and what their pages have noted. */
interface OwnRows extends Preferences {
  notes: GoalNote[];
  /** On the notes as the analysis saw them. */
  verdicts: NoteVerdict[];
  views: CardView[];
  dismissedIds: Id[];
  optedOutIds: ReadonlySet<Id>;
}

interface Showing {
  progress: (Progress & { mayPost: boolean })[];
  answers: AnswerToMe[];
  cards: Card[];
  /** How many more cards the student has, which the reader may not see. */
  withheld: number;
  written: OwnWritten[];
  state: ConfirmedPart['state'] | 'not-ready' | 'new-here';
}

export type Glance = OwnRows & Showing & { timeZone: string };

const NOTHING = { progress: [], answers: [], cards: [], withheld: 0, written: [] };

/** A class opens its pages all at once, so this reads each collection once, and few in a row. */
export async function glanceFor(context: GlanceContext): Promise<Glance> {
  const { stored, studentId } = context;
  const student = { courseKey: stored.key, studentId };
  const [own, notes, details, views, dismissals, preferences, latest] = await Promise.all([
    stored.connection ? loadOwn(stored, studentId) : null,
    listGoalNotes(stored.key, studentId),
    loadDetails(stored, [studentId], ['notes']),
    findCardViews(student),
    listDismissals(stored.key, [studentId]),
    findPreferences(student),
    listLatestPosts(stored.key, [studentId]),
  ]);
  const rows: OwnRows = {
    ...preferences,
    notes,
    verdicts: details.get(studentId)?.notes ?? [],
    views,
    dismissedIds: dismissals.map(({ threadId }) => threadId),
  };
  const showing = own?.standing
    ? await showingFor(context, own, rows, writtenNow(stored, own.standing.written, latest))
    : { ...NOTHING, state: own ? ('new-here' as const) : ('not-ready' as const) };
  return { ...rows, ...showing, timeZone: own?.outline.calendar.timeZone ?? 'UTC' };
}

/** The published posts, but for the topics that a page has read since. */
export function writtenNow(
  { generation }: StoredCourse,
  published: OwnWritten[],
  latest: LatestPosts[],
): OwnWritten[] {
  const newer = latest.filter(({ at }) => at > (generation?.syncedAt ?? 0));
  return [
    ...published.filter((old) => !newer.some(({ topicId }) => topicId === old.topicId)),
    ...newer,
  ];
}

async function showingFor(
  context: GlanceContext,
  own: OwnResults,
  rows: OwnRows,
  written: OwnWritten[],
): Promise<Showing> {
  const { stored, studentId, now, reference, mayView } = context;
  const progress = ownProgress(own, context, written);
  const topicIds = progress.map(({ topic }) => topic.id);
  const replies = reference === undefined ? (own.standing?.answers ?? []) : [];
  const { part, candidates } = await candidatesFor(context, own, rows, written, {
    topicIds,
    threadIds: replies.map(({ threadId }) => threadId),
  });
  const cardsIn = (course: CoursePart, optedOutIds = rows.optedOutIds): Card[] =>
    cardsGiven(stored, course, candidates, { studentId, optedOutIds }, now).slice(
      0,
      reference === undefined ? Infinity : EMBEDDED_CARDS,
    );
  const confirm = (some: Suggestion[]): Promise<ConfirmedPart> => {
    const idsOf = (kind: Suggestion['target']['kind']): Id[] =>
      some.filter(({ target }) => target.kind === kind).map(({ target }) => target.id);
    const posts = [
      ...idsOf('thread').flatMap((id) => threadsOf(part).get(id)?.posts ?? []),
      ...replies.flatMap(({ id }) => postsById(part).get(id) ?? []),
    ];
    const hinted = some.flatMap(({ tie }) => tie?.topicId ?? []);
    return confirmOwn(
      context,
      part,
      { posts, topicIds: [...topicIds, ...idsOf('prompt'), ...hinted] },
      written,
    );
  };
  // The spare cards are asked about only if one of the others is withheld.
  const firstIds = new Set(cardsIn(part).map(({ id }) => id));
  const first = await confirm(candidates.filter(({ target }) => firstIds.has(cardIdOf(target))));
  const { course, state } = first.state === 'changed' ? await confirm(candidates) : first;

  // To a limited reader, other sections' students are as absent as those who have opted out.
  const outside = mayView ? course.people.filter(({ id }) => !mayView(id)).map(({ id }) => id) : [];
  const absentIds = new Set([...rows.optedOutIds, ...outside]);
  const all = state === 'waiting' ? [] : cardsIn(course);
  const cards = mayView
    ? cardsIn(course, absentIds)
        .filter(({ id }) => all.some((card) => card.id === id))
        .filter(({ target, authorId }) => target.kind === 'prompt' || mayView(authorId))
    : all;
  const offer = { course, now, excludedTopicIds: [], optedOutIds: absentIds };
  return {
    progress: progress
      .filter(({ topic }) => topicsById(course).has(topic.id))
      .map((each) => ({
        ...each,
        mayPost: accessOncePosted(course, each.topic, studentId, now) === 'reply',
      })),
    answers: replies.flatMap(({ id }) => answerToMe(offer, studentId, id, written) ?? []),
    cards,
    withheld: all.length - cards.length,
    written,
    state,
  };
}

/** The suggestions in the order to try them, and a part with their threads and the `beside` ones. */
async function candidatesFor(
  { stored, studentId, now, reference }: GlanceContext,
  { outline, suggested, standing }: OwnResults,
  { notes, verdicts, views, dismissedIds }: OwnRows,
  written: OwnWritten[],
  beside: { topicIds: Id[]; threadIds: Id[] },
): Promise<{ part: CoursePart; candidates: Suggestion[] }> {
  const isLeft = (each: Suggestion): boolean =>
    !isTakenUp(each, written) && !dismissedIds.includes(cardIdOf(each.target));
  const [listed, restored] = [
    underGoals(suggested, notes, verdicts).filter(isLeft),
    restoredIn(views, now).filter(isLeft),
  ];
  const words = newGoalWords(outline, notes, verdicts);
  // Someone who has just opted back in may have no list.
  const isShort = reference !== undefined || !listed.some(({ target }) => target.kind === 'thread');
  const openIds = isShort || words.size > 0 ? await loadOpenThreadIds(stored, beside.topicIds) : [];
  const open = openIds.flatMap((ids) => inTurn(ids, studentId)).filter(isLeft);

  const all = distinct([...listed, ...restored, ...open]);
  const threadIds = [
    ...all.flatMap(({ target }) => (target.kind === 'thread' ? target.id : [])),
    ...beside.threadIds,
  ];
  const part = (await loadPart(stored, { threadIds })) ?? { ...outline, posts: [], duties: [] };
  const isHere = ({ target }: Suggestion): boolean =>
    reference === undefined ||
    beside.topicIds.includes(threadsOf(part).get(cardIdOf(target))?.topic.id ?? '');
  const isByOnlyPartner = ({ target }: Suggestion): boolean =>
    !!standing?.onlyPartnerId &&
    threadsOf(part).get(cardIdOf(target))?.opening.authorId === standing.onlyPartnerId;
  const lead = listed.slice(0, 1).filter(({ target }) => target.kind === 'prompt');
  const list = [
    ...lead,
    ...closestTo(words, outline, part, all),
    ...listed,
    ...(isShort ? open : []),
  ].filter((each) => !isByOnlyPartner(each));
  return { part, candidates: withRestored(distinct(list).filter(isHere), restored.filter(isHere)) };
}

function answerToMe(
  context: OfferContext,
  studentId: Id,
  postId: Id,
  written: OwnWritten[],
): AnswerToMe | null {
  const { course, now } = context;
  const post = postsById(course).get(postId);
  const topic = topicsById(course).get(post?.topicId ?? '');
  const author = peopleById(course).get(post?.authorId ?? '');
  if (!post || !topic || !author || !isPresent(context, author.id)) return null;
  const isOpen =
    takesThreadedReplies(topic) && accessOncePosted(course, topic, studentId, now) === 'reply';
  const isAnswered = written.some(({ parentIds }) => parentIds.includes(postId));
  return {
    author: { id: author.id, name: author.name },
    topic: { id: topic.id, title: topic.title },
    excerpt: excerptOf(withoutOptedOut(context, post)),
    at: post.createdAt,
    url: linkTo(topic, post),
    state: isAnswered ? 'answered' : isOpen ? 'open' : 'closed',
  };
}
