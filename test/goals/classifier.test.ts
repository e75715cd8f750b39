import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { judgeGoal } from '../../server/analysis/goals/judge.ts';
import { scoreOf } from '../../training/goals/evaluate.ts';
import { overlapsHeldOut, readExamples } from '../../training/goals/examples.ts';
import { DEVELOPMENT_NOTES, isHeldOut, TEST_NOTES } from '../../training/goals/held-out.ts';
import { matchesKeywordRule } from '../../training/goals/keyword-rule.ts';
import { composeExamples } from '../../training/goals/reword.ts';

test('reaches F1 0.92 on the development set, with under half the errors of the keyword rule', () => {
  const model = scoreOf(DEVELOPMENT_NOTES, (text) => judgeGoal(text).hasGoal);
  const keywords = scoreOf(DEVELOPMENT_NOTES, matchesKeywordRule);
  expect(model.f1).toBeGreaterThanOrEqual(0.92);
  expect(model.errors).toBeLessThan(keywords.errors / 2);
});

test('no training note is, or nearly is, a development or test note', () => {
  const written = readExamples();
  expect([...written, ...composeExamples(written)].filter(overlapsHeldOut)).toEqual([]);
});

test('a held-out note is known through case, slips and an added word', () => {
  expect(TEST_NOTES.filter(({ text }) => !isHeldOut(text.toUpperCase()))).toEqual([]);
  expect(isHeldOut('I intnd to aply to PA school next cycle')).toBe(true);
  expect(isHeldOut('I really intend to apply to PA school in the next cycle!')).toBe(true);
  expect(isHeldOut('I intend to row across the lake.')).toBe(false);
});

test.each([
  [
    'My aims for the spring are\n - Writing a cleaner\n   methods section.',
    'Writing a cleaner\n   methods section.',
  ],
  ['What I hope to gain:\n\n1. Some ease with maps', 'Some ease with maps'],
  [
    'It is a required class. I joined because I want to run a farm.',
    'I joined because I want to run a farm.',
  ],
  ['learn to fence this year', 'learn to fence this year'],
  ['Learn Kotlin, Gradle', 'Learn Kotlin, Gradle'],
  [
    'Hi, I’m Dr. Ames. I keep bees.\nI’d like to get better at reading budgets. Good luck, all!',
    'I’d like to get better at reading budgets.',
  ],
  ['About me\n- from Leeds\n- finish every lab on time', 'finish every lab on time'],
  ['i live in reno.I wnat to becom a dentist', 'I wnat to becom a dentist'],
  [
    '¡Hola a todos! My goal is to pass the licensing exam.',
    'My goal is to pass the licensing exam.',
  ],
])('marks the sentence that states the goal in %j', (text, marked) => {
  const { hasGoal, sentence } = judgeGoal(text);
  expect(hasGoal).toBe(true);
  expect(text.slice(...sentence!)).toBe(marked);
});

test.each([
  'I want to say that I agree with Omar.',
  'When I was ten I wanted to be a dentist.',
  'My cousin hopes to become a dentist.',
  'What do you want to learn this term?',
  'Thanks, I hope you have a good term.',
  'I signed up for this unit because my diploma requires it. I keep goats.',
  'I chose this class since I like geography.',
  'My hobbies include\n- Learning card tricks\n- Building kites',
  '',
  '🎉',
])('finds no goal in %j', (text) => {
  expect(judgeGoal(text)).toMatchObject({ hasGoal: false, needsReview: false, sentence: null });
});

test.each([
  'Quiero aprender estadística para mi tesis.',
  'Aprender programación',
  'Je veux devenir infirmière.',
  'Mein Ziel ist es, die Prüfung zu bestehen.',
  'Tôi muốn học lập trình',
  '我想成为一名医生。',
  'أريد أن أتعلم البرمجة',
  'Hello, I am new here and I live in Lima with my two sisters. Mi meta es terminar la carrera este año.',
])('sends %j to staff', (text) => {
  expect(judgeGoal(text)).toMatchObject({ hasGoal: false, needsReview: true, foreign: true });
});

test('a note too long to read whole goes to staff unless its start has a goal', () => {
  const filler = 'The weather was fine. '.repeat(50_000);
  expect(judgeGoal(filler)).toMatchObject({ hasGoal: false, needsReview: true });
  expect(judgeGoal(`My goal is to become a vet. ${filler}`)).toMatchObject({ hasGoal: true });
});

test('any text gets a repeatable verdict whose sentence lies inside it', () => {
  const pieces = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom(
      'I want to',
      'learn',
      'my goal',
      '.',
      '\n',
      '- ',
      '?',
      'constructor',
      '__proto__',
      '1)',
    ),
  );
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const text = parts.join(' ');
      const verdict = judgeGoal(text);
      const [from, to] = verdict.sentence ?? [0, 0];
      expect(verdict.hasGoal).toBe(verdict.probability > 0.5);
      expect(from >= 0 && from <= to && to <= text.length).toBe(true);
      expect(judgeGoal(text)).toEqual(verdict);
    }),
    { seed: 1, numRuns: 200 },
  );
});
