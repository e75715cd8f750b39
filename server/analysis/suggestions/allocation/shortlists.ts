import { group } from 'd3-array';
import type { Id, Topic } from '../../../course/record.ts';
import { threadsOf } from '../../../course/threads.ts';
import type { Attention } from '../../flags/types.ts';
import { isOfferable, offerAccess } from '../cards/eligibility.ts';
import type { OfferContext } from '../cards/eligibility.ts';
import { Factorisation } from '../ranking/factorisation.ts';
import { ForumReplay } from '../ranking/forum.ts';
import type { ForumStudent, ForumThread } from '../ranking/forum.ts';
import { chancesOf } from '../ranking/listwise.ts';
import { conditionOf, standingsOf } from './needs.ts';
import type { Condition } from './needs.ts';
import { meetsNeed, offersFor } from './offers.ts';
import type { ThreadOffer } from './offers.ts';
import { agendaOf } from '../cards/prompts.ts';
import type { Agenda } from '../cards/prompts.ts';
import { prospector } from '../ranking/candidate-rows.ts';
import type { RankingModel } from '../ranking/model.ts';
import { dealer, shelve } from '../group-lists.ts';
import type { Profiles } from '../types.ts';

const RELEVANT_COUNT = 10;
const RESERVED = { answerer: 20, 'role model': 10, due: 12 };

/** One student's side of the problem, before the constraints. */
export interface Shortlist {
  studentId: Id;
  agenda: Agenda;
  /** Both have the most relevant first. */
  relevant: Id[];
  offers: ThreadOffer[];
}

/** A shortlist for each student who takes part, and each thread's condition by its index. */
export function drawUpShortlists(
  given: OfferContext,
  model: RankingModel,
  known: Profiles & { attention: Attention },
): { shortlists: Shortlist[]; conditions: Condition[] } {
  const { course, now } = given;
  const forum = new ForumReplay(course).advanceTo(now);
  const standings = standingsOf(forum, known.goals, known.attention);
  const agendas = new Map([...standings.keys()].map((id) => [id, agendaOf(given, id)]));
  const duePrompts = new Set([...agendas.values()].flatMap(({ due }) => due));
  const threads = forum.rooms.map(({ id }) => threadsOf(course).get(id)!);
  const conditions = threads.map((thread) =>
    conditionOf(given, standings, thread, duePrompts.has(thread.topic)),
  );
  const offerable = threads.map((thread) => isOfferable(given, thread));
  const mayJoinFor = gatekeeper(given, offerable);

  const rooms = forum.rooms.filter(({ index }) => offerable[index]);
  const roomsByTopic = group(rooms, ({ topic }) => topic);
  const needy = (['answerer', 'role model'] as const).map((wants) => {
    const wanting = rooms.filter(({ index }) => conditions[index]!.wants === wants);
    return { shelvesOf: shelve(course, wanting, ({ topic }) => topic), count: RESERVED[wants] };
  });
  const handOut = dealer<ForumThread>();
  const factorisation = new Factorisation(forum, forum, known, model.factors);
  const prospectsOf = prospector(forum, known, factorisation);

  const shortlists = [...standings].map(([studentId, standing], index): Shortlist => {
    const member = forum.members.get(studentId)!;
    const agenda = agendas.get(studentId)!;
    const { due } = agenda;
    const mayJoin = mayJoinFor(member);
    const mayHelp = (room: ForumThread): boolean =>
      meetsNeed(conditions[room.index]!, standing, due.includes(room.topic)) && mayJoin(room);
    const reserved = new Set([
      ...due.flatMap((topic) => handOut(roomsByTopic.get(topic) ?? [], RESERVED.due, mayJoin)),
      ...needy.flatMap(({ shelvesOf, count }) =>
        shelvesOf(studentId).flatMap((shelf) => handOut(shelf, count, mayHelp)),
      ),
    ]);

    const { outlook, looks, rows } = prospectsOf(member, mayJoin, [...reserved]);
    const chances = chancesOf(model.blend, rows);
    const options = looks
      .map((look, row) => ({
        look,
        condition: conditions[look.room.index]!,
        chance: chances[row]!,
        reserved: reserved.has(look.room),
      }))
      .sort((a, b) => b.chance - a.chance);
    const relevant = options.slice(0, RELEVANT_COUNT).map(({ look }) => look.room.id);
    const timely = options.filter(({ condition }) => !condition.stale);
    const offers = offersFor({ index, outlook, standing, due }, timely);
    return { studentId, agenda, relevant, offers };
  });
  return { shortlists, conditions };
}

/** Tells whether a member may be offered a thread, asking about each of its topics once. */
function gatekeeper(
  given: OfferContext,
  offerable: boolean[],
): (member: ForumStudent) => (room: ForumThread) => boolean {
  const dismissals = group(given.course.dismissals, ({ studentId }) => studentId);
  return (member) => {
    const dismissed = new Set(dismissals.get(member.id)?.map(({ threadId }) => threadId));
    const verdicts = new Map<Topic, boolean>();
    return ({ id, index, topic, members }) => {
      if (!offerable[index] || members.has(member) || dismissed.has(id)) return false;
      let verdict = verdicts.get(topic);
      if (verdict === undefined) {
        verdicts.set(topic, (verdict = offerAccess(given, topic, member.id) === 'reply'));
      }
      return verdict;
    };
  };
}
