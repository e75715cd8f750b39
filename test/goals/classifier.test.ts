import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { judgeGoal } from '../../server/analysis/goals/judge.ts';
import { scoreTestSet } from '../../training/goals/evaluate.ts';

test('reaches F1 0.92 on the test set, with under half the errors of the keyword rule', async () => {
  const { model, keywords } = await scoreTestSet();
  expect(model.f1).toBeGreaterThanOrEqual(0.92);
  expect(model.errors).toBeLessThan(keywords.errors / 2);
});

test.each([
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
