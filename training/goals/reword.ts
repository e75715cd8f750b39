import { readLines } from './examples.ts';
import type { Example } from './examples.ts';

const AIMS = readLines('phrases/aims.txt');
/** Things that people want or mean to do which are no goals: remarks, chores, steps of a problem. */
const ERRANDS = readLines('phrases/errands.txt');
const OWN_FRAMES = readLines('phrases/own-frames.txt');
const OTHER_FRAMES = readLines('phrases/other-frames.txt');
const SUBJECTS = readLines('phrases/subjects.txt');
const SUBJECT_GOALS = readLines('phrases/subject-goals.txt');
const SUBJECT_REMARKS = readLines('phrases/subject-remarks.txt');
/** The first of the writer's own frames are those that people also use for errands. */
const EVERYDAY_FRAMES = OWN_FRAMES.slice(0, 14);

const BARE_GOAL = /^(?!To |An? |My |By |This |\w+ing |\w+er |\w+ed )[A-Z][a-z]+ [^:=.\n-]+$/;

/**
 * Minimal pairs. An aim such as "finish all the labs" is a goal in the writer's own mouth and
 * in no one else's, and "I want to" makes no goal of an errand. A subject's name is no goal either.
 */
export function reword(examples: Example[], random: () => number): Example[] {
  const terse = examples
    .filter(({ text, goals, kind }) => kind === 'terse' && goals.length > 0 && BARE_GOAL.test(text))
    .map(({ text }) => text[0]!.toLowerCase() + text.slice(1));
  const fill = (frames: string[], phrase: string, isGoal: boolean): Example => {
    const text = frames[Math.floor(random() * frames.length)]!.replace('_', phrase);
    return {
      text,
      goals: isGoal ? [[0, text.length]] : [],
      kind: isGoal ? 'stated' : 'near-misses',
    };
  };
  return [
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
  ];
}
