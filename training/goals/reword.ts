import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { overlapsHeldOut, readLines } from './examples.ts';
import type { Example } from './examples.ts';

const AIMS = readLines('phrases/aims.txt');
/** Things that people want or mean to do which are no goals: remarks, chores, steps of a problem. */
const ERRANDS = readLines('phrases/errands.txt');
const OWN_FRAMES = readLines('phrases/own-frames.txt');
const OTHER_FRAMES = readLines('phrases/other-frames.txt');
const SUBJECTS = readLines('phrases/subjects.txt');
const SUBJECT_GOALS = readLines('phrases/subject-goals.txt');
const SUBJECT_REMARKS = readLines('phrases/subject-remarks.txt');
const TIMES = readLines('phrases/times.txt');
const OUTCOMES = readLines('phrases/outcomes.txt');
const OWN_LEAD_INS = readLines('phrases/own-lead-ins.txt');
const OTHER_LEAD_INS = readLines('phrases/other-lead-ins.txt');
const REASON_FRAMES = readLines('phrases/reason-frames.txt');
/** Reasons for enrolling that look to nothing ahead. */
const CAUSES = readLines('phrases/causes.txt');
const ACTIVITIES = readLines('phrases/activities.txt');
const OWN_ACTIVITY_FRAMES = readLines('phrases/own-activity-frames.txt');
const OTHER_ACTIVITY_FRAMES = readLines('phrases/other-activity-frames.txt');
const NON_ANSWERS = readLines('phrases/non-answers.txt');
const WISHES = [
  'I want to _',
  'I would like to _',
  'I hope to _',
  'I plan to _',
  'my goal is to _',
];
const LISTS = 150;
const LIST_MARKS = ['- ', '* ', '• ', '1. ', ''];
/** The first of the writer's own frames are those that people also use for errands. */
const EVERYDAY_FRAMES = OWN_FRAMES.slice(0, 14);

const BARE_GOAL = /^(?!To |An? |My |By |This |New |\w+ing |\w+er |\w+ed )[A-Z][a-z]+ [^:=.\n-]+$/;

/**
 * Minimal pairs. An aim such as "finish all the labs" is a goal in the writer's own mouth and
 * in no one else's, and "I want to" makes no goal of an errand. A subject's name is no goal either.
 * One list goes under the writer's lead-in and under another's, and a reason is an aim or a cause.
 */
export function composeExamples(examples: Example[]): Example[] {
  const random = randomLcg(0.5);
  const pick = (from: string[]): string => from[Math.floor(random() * from.length)]!;
  const terse = examples
    .filter(({ text, goals, kind }) => kind === 'terse' && goals.length > 0 && BARE_GOAL.test(text))
    .map(({ text }) => text[0]!.toLowerCase() + text.slice(1));
  const fill = (frames: string[], phrase: string, isGoal: boolean): Example => {
    const text = pick(frames).replace('_', phrase);
    return {
      text,
      goals: isGoal ? [[0, text.length]] : [],
      kind: isGoal ? 'stated' : 'near-misses',
    };
  };
  const lists = (): Example[] => {
    const [mark, items] = [pick(LIST_MARKS), random() < 0.5 ? AIMS : OUTCOMES];
    const list = `\n${mark}${pick(items)}\n${mark}${pick(items)}`;
    const [own, other] = [pick(OWN_LEAD_INS), pick(OTHER_LEAD_INS)];
    return [
      { text: own + list, goals: [[own.length, own.length + list.length]], kind: 'lists' },
      { text: other + list, goals: [], kind: 'lists' },
    ];
  };
  return [
    ...range(LISTS).flatMap(lists),
    ...range(4)
      .flatMap(() => CAUSES)
      .flatMap((cause) => [
        fill(REASON_FRAMES, cause, false),
        fill(REASON_FRAMES, pick(WISHES).replace('_', pick(AIMS)), true),
      ]),
    ...OWN_LEAD_INS.map((leadIn) => fill([`${leadIn}\n_`], pick(NON_ANSWERS), false)),
    ...range(5)
      .flatMap(() => ACTIVITIES)
      .flatMap((activity) => [
        fill(OWN_ACTIVITY_FRAMES, activity, true),
        fill(OTHER_ACTIVITY_FRAMES, activity, false),
      ]),
    ...AIMS.map((aim) => ({ ...fill(TIMES, aim, true), kind: 'terse' })),
    ...[...AIMS, ...terse].flatMap((aim) => [
      fill(OWN_FRAMES, aim, true),
      fill(random() < 0.5 ? EVERYDAY_FRAMES : OWN_FRAMES, aim, true),
      fill(OTHER_FRAMES, aim, false),
      fill(OTHER_FRAMES, aim, false),
    ]),
    ...[...SUBJECTS, ...SUBJECTS, ...SUBJECTS].flatMap((subject) => [
      fill(SUBJECT_GOALS, subject, true),
      fill(SUBJECT_REMARKS, subject, false),
      fill(SUBJECT_REMARKS, subject, false),
    ]),
    ...AIMS.map((aim) => ({ ...fill(['_'], aim, true), kind: 'terse' })),
    ...[...ERRANDS, ...ERRANDS].map((errand) => fill(EVERYDAY_FRAMES, errand, false)),
  ].filter((example) => !overlapsHeldOut(example));
}
