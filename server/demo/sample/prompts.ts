import { range } from 'd3-array';
import { DateTime } from 'luxon';
import { MINUTE, WEEK } from '../../course/time.ts';
import { assignedToEveryone } from '../world/assigning.ts';
import { addModule, setCheckpoints } from '../world/coursework.ts';
import { addTopic } from '../world/discussions.ts';
import type { SimTopic } from '../world/types.ts';
import { playRound } from './round.ts';
import type { Script } from './round.ts';
import type { Stage, SampleStudent } from './stage.ts';
import phrases from './text/phrases.json' with { type: 'json' };
import { fill, givenName, inTurn, themeOf } from './wording.ts';
import { writeIntroduction, writePost, writeReply } from './wording.ts';
import type { Theme } from './wording.ts';

const DAYS_TO_POST = 5;
const REPLY_TWICE = [3, 10, 66, 16, 5];
const REPLY_IF_YOU_LIKE = [25, 45, 25, 5];
const GOAL_SHARE = 0.35;

/** A teacher's topic, written before the term like the rest of the course. */
export function addPrompt(
  { course, cast, weekStart }: Stage,
  title: string,
  details: Parameters<typeof addTopic>[2],
): SimTopic {
  const createdAt = weekStart(0) - 2 * WEEK;
  return addTopic(course, title, { authorId: cast.teacher, createdAt, ...details });
}

export function addIntroductions(stage: Stage): void {
  const { wordChance: chance, students, weekStart } = stage;
  const topic = addPrompt(stage, 'Introduce yourself', {
    text: 'Tell us where you live, a little about yourself, and what you hope to get from this course.',
    assigning: assignedToEveryone({ unlockAt: weekStart(0) }),
  });
  const scriptFor = (author: SampleStudent): Script => ({
    text: writeIntroduction(chance, author, chance.happens(GOAL_SHARE)),
    reply: ({ place }) => fill(chance.pick(phrases.welcomes), { name: givenName(author), place }),
  });
  const opensAt = weekStart(0);
  playRound(stage, { topic, members: students, opensAt, replyOdds: REPLY_IF_YOU_LIKE, scriptFor });
}

/** One graded prompt a week, in a module of its own. Next week's is there already, locked. */
export function addWeeklyPrompts(stage: Stage): void {
  const { course, options, students, weekStart } = stage;
  const byId = new Map(students.map((student) => [student.id, student]));
  const weeks = range(options.weeks + 1).filter((week) => week !== options.breakWeek);
  weeks.forEach((week, index) => {
    const theme = themeOf(index);
    const root = addWeeklyPrompt(stage, week, theme);
    addModule(course, `Week ${week + 1}`, { topicIds: [root.id] });
    for (const topic of root.children.length > 0 ? root.children : [root]) {
      const memberIds = topic.group?.memberIds;
      playRound(stage, {
        topic,
        members: memberIds ? [...memberIds].flatMap((id) => byId.get(id) ?? []) : students,
        opensAt: weekStart(week),
        replyOdds: REPLY_TWICE,
        scriptFor: (author) => scriptOn(stage, theme, author),
      });
    }
  });
}

function addWeeklyPrompt(stage: Stage, week: number, theme: Theme): SimTopic {
  const { course, options, studyGroups, weekStart } = stage;
  const inGroups = options.groupWeeks === 'all' || (options.weeks - week) % 3 === 2;
  const opening = DateTime.fromMillis(weekStart(week), { zone: course.timeZone, locale: 'en' });
  const firstPostDue = opening.plus({ days: DAYS_TO_POST }).minus(MINUTE);
  const repliesDue = opening.plus({ weeks: 1 }).minus(MINUTE);
  const rule = `Post once by ${firstPostDue.toFormat('cccc')}, then reply to two classmates by ${repliesDue.toFormat('cccc')}.`;
  const topic = addPrompt(stage, `Week ${week + 1}: ${theme.title}`, {
    text: `${theme.prompt}\n\n${rule}`,
    graded: true,
    postFirst: options.postFirst,
    groupSetId: (inGroups ? studyGroups?.id : null) ?? null,
    assigning: assignedToEveryone({
      unlockAt: weekStart(week),
      dueAt: weekStart(week + 1) - MINUTE,
      lockAt: weekStart(week + 2) - MINUTE,
    }),
  });
  if (options.checkpoints && topic.assignment && topic.groupSetId === null) {
    const [firstPostDueAt, repliesDueAt] = [firstPostDue.toMillis(), repliesDue.toMillis()];
    setCheckpoints(topic.assignment, { firstPostDueAt, replies: 2, repliesDueAt });
  }
  return topic;
}

function scriptOn({ wordChance: chance }: Stage, { angles }: Theme, author: SampleStudent): Script {
  const angle = chance.happens(0.65) ? inTurn(angles, author.interest) : chance.pick(angles);
  const say = (templates: string[], { place }: SampleStudent): string =>
    fill(chance.pick(templates), { name: givenName(author), place, subject: angle.subject });
  return {
    text: writePost(chance, author, angle),
    reply: (from) => writeReply(chance, from, author, angle),
    followUp: () => say(phrases.followUps, author),
    staffReply: () => say(phrases.staffReplies, author),
  };
}
