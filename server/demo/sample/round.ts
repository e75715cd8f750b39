import { bisector, range, sort } from 'd3-array';
import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { like, post } from '../world/discussions.ts';
import type { SimEntry, SimTopic } from '../world/types.ts';
import { hoursAfter, isPresent, mayAddress, timeOnDay } from './stage.ts';
import type { Stage, SampleStudent } from './stage.ts';

/** What is said under one post. */
export interface Script {
  text: string;
  reply(from: SampleStudent): string;
  followUp?(to: SampleStudent): string;
  staffReply?(): string;
}

/** One "post once, reply twice" discussion. */
export interface Round {
  topic: SimTopic;
  members: SampleStudent[];
  opensAt: Time;
  /** How often a student writes 0, 1, 2... replies. */
  replyOdds: number[];
  scriptFor(author: SampleStudent): Script;
}

interface FirstPost {
  author: SampleStudent;
  entry: SimEntry;
  script: Script;
  repliers: Set<SampleStudent>;
}

interface Turn {
  student: SampleStudent;
  at: Time;
}

/** How many posts a student skims before choosing one to answer. */
const SKIMMED = 10;
const LATE_CHANCE = 0.06;
const byTime = bisector(({ entry }: FirstPost) => entry.createdAt);

export function playRound(stage: Stage, round: Round): void {
  const { chance, options } = stage;
  const turns = round.members
    .filter((student) => !chance.happens(student.lapse))
    .map((student) => ({ student, at: postingTime(stage, round, student) }))
    .filter((turn) => mayWrite(stage, round, turn));
  const openings = sort(turns, ({ at }) => at)
    .filter(() => chance.happens(options.postRate))
    .map(({ student: author, at }): FirstPost => {
      const script = round.scriptFor(author);
      const entry = post(round.topic, { authorId: author.id, text: script.text, at });
      return { author, entry, script, repliers: new Set() };
    });

  const byAuthor = new Map(openings.map((opening) => [opening.author, opening]));
  const replyTurns = turns
    .filter(({ student }) => !round.topic.postFirst || byAuthor.has(student))
    .flatMap((turn) => replyTurnsAfter(stage, round, turn))
    .filter((turn) => mayWrite(stage, round, turn));
  for (const turn of sort(replyTurns, ({ at }) => at)) {
    const opening = choose(stage, turn, openings, byAuthor);
    if (opening) answer(stage, round, turn, opening);
  }
  for (const opening of openings) attend(stage, round, opening);
}

function mayWrite(stage: Stage, { topic }: Round, { student, at }: Turn): boolean {
  return isPresent(stage, student, at) && !(topic.group && at >= student.leavesGroupAt);
}

function postingTime(stage: Stage, { opensAt }: Round, { pace, habit }: SampleStudent): Time {
  const { chance } = stage;
  const late = habit === null && chance.happens(LATE_CHANCE);
  const days = late ? chance.between(5, 8.5) : Math.max(pace + chance.between(-1, 1), 0);
  return timeOnDay(stage, opensAt, days);
}

/** Some reply in the same sitting, and the rest come back before the week is out. */
function replyTurnsAfter(stage: Stage, round: Round, { student, at }: Turn): Turn[] {
  const { chance } = stage;
  const drawn = chance.weighted(round.replyOdds);
  const slowing = student.stopsAt - round.opensAt < 8 * DAY;
  const count = slowing ? Math.min(drawn, 1) : student.habit ? Math.max(drawn, 1) : drawn;
  const postedOn = (at - round.opensAt) / DAY;
  return range(count).map(() => {
    const later = timeOnDay(stage, round.opensAt, chance.between(Math.max(postedOn, 3), 7));
    const atOnce = later <= at || (postedOn > 2 && chance.happens(0.35));
    return { student, at: atOnce ? hoursAfter(stage, at, 0.1, 0.7) : later };
  });
}

/** Students favour friends, shared interests and posts that nobody has answered yet. */
function choose(
  { chance }: Stage,
  { student, at }: Turn,
  openings: FirstPost[],
  byAuthor: Map<SampleStudent, FirstPost>,
): FirstPost | undefined {
  const posted = byTime.left(openings, at);
  const skimmed =
    posted <= SKIMMED
      ? openings.slice(0, posted)
      : range(SKIMMED).flatMap(() => openings[Math.floor(chance.between(0, posted))] ?? []);
  const candidates = [...skimmed, ...student.friends.flatMap((each) => byAuthor.get(each) ?? [])];
  const weights = candidates.map(({ author, entry, repliers }) => {
    if (entry.createdAt >= at || repliers.has(student) || !mayAddress(student, author)) return 0;
    const closeness = student.partner === author ? 50 : student.friends.includes(author) ? 2 : 1;
    const interest = author.interest === student.interest ? 2 : 1;
    return (author.appeal * closeness * interest) / (1 + 3 * repliers.size) ** 1.5;
  });
  return candidates[chance.weighted(weights)];
}

function answer(stage: Stage, round: Round, { student, at }: Turn, opening: FirstPost): void {
  const { chance } = stage;
  const { author, entry, script, repliers } = opening;
  const others = [...repliers].filter((other) => mayAddress(student, other));
  const mentioned = others.length > 0 && chance.happens(0.15) ? chance.pick(others) : null;
  const reply = post(round.topic, {
    authorId: student.id,
    parentId: entry.id,
    text: (mentioned ? 'makes a good point above. ' : '') + script.reply(student),
    mentionIds: mentioned ? [mentioned.id] : [],
    at,
  });
  repliers.add(student);
  if (chance.happens(0.3)) like(round.topic, entry.id, student.id, at);

  const back = { student: author, at: hoursAfter(stage, at, 1, 30) };
  const comesBack = chance.happens(0.2) && mayAddress(author, student);
  if (!script.followUp || !comesBack || !mayWrite(stage, round, back)) return;
  const text = script.followUp(student);
  post(round.topic, { authorId: author.id, parentId: reply.id, text, at: back.at });
}

function attend(stage: Stage, { topic }: Round, { entry, script }: FirstPost): void {
  const { chance, cast, now } = stage;
  const at = hoursAfter(stage, entry.createdAt, 10, 60);
  if (!script.staffReply || !chance.happens(0.08) || at > now) return;
  const authorId = chance.pick([cast.teacher, cast.ta]);
  post(topic, { authorId, parentId: entry.id, text: script.staffReply(), at });
}
