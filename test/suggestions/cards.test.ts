import { expect, test } from '@jest/globals';
import { cardsGiven, underGoals } from '../../server/actions/suggestions/cards-given.ts';
import { reasonInWords } from '../../server/actions/suggestions/reason-words.ts';
import { cardFor, cardsShown } from '../../server/analysis/suggestions/cards/cards.ts';
import { offerContextOf } from '../../server/analysis/suggestions/cards/eligibility.ts';
import { threadSuggestion } from '../../server/analysis/suggestions/cards/suggestion.ts';
import { DEFAULT_SETTINGS } from '../../server/course/settings.ts';
import { DAY, HOUR } from '../../server/course/time.ts';
import { START, courseOf, post, student, topic } from '../course/records.ts';

const NOW = START + 30 * DAY;
const target = { kind: 'thread', id: 'p' } as const;
const people = [student('me'), student('ana'), { ...student('gone'), name: 'Gus Grey' }];
const course = (posts, more = {}) =>
  courseOf(NOW, { people, topics: [topic('t')], posts, ...more });
const card = (posts, more = {}) =>
  cardFor(
    offerContextOf(course(posts, more)),
    'me',
    threadSuggestion(course(posts, more), 'me', 'p'),
  )!;
const reply = (id, author, parentId, at, more = {}) =>
  post(id, author, at, { threadId: parentId, parentId, ...more });

test.each([
  ['Like @Gus Grey, I cycle. @Gus Grey?', 'Like @classmate, I cycle. @classmate?'],
  ['I agree with @Gussie G. on this', 'I agree with …'],
])('a mention of someone who has opted out is taken from "%s"', (text, excerpt) => {
  const posts = [post('p', 'ana', NOW - DAY, { text, mentionIds: ['gone'] })];
  expect(card(posts).excerpt).toBe(text);
  expect(card(posts, { optedOutIds: ['gone'] }).excerpt).toBe(excerpt);
});

test('a reason does not hint at an answer in a discussion that Canvas now hides', () => {
  const posts = [
    post('mine', 'me', NOW - 5 * DAY, { topicId: 'other' }),
    reply('answer', 'ana', 'mine', NOW - 4 * DAY, { topicId: 'other' }),
    post('p', 'ana', NOW - 3 * DAY),
    reply('r', 'gone', 'p', NOW - 2 * DAY),
  ];
  const open = topic('other');
  const hidden = { ...open, audience: { ...open.audience, rules: [] } };
  expect(reasonInWords(card(posts, { topics: [topic('t'), open] }).reason)).toContain(
    'has answered you',
  );
  expect(reasonInWords(card(posts, { topics: [topic('t'), hidden] }).reason)).toContain(
    'Someone wrote',
  );

  // Nor at one that Canvas has not confirmed since the analysis.
  const checked = course(posts, { topics: [topic('t'), open] });
  const later = offerContextOf(course(posts, { topics: [topic('t')] }));
  expect(
    reasonInWords(cardFor(later, 'me', threadSuggestion(checked, 'me', 'p'))!.reason),
  ).toContain('Someone wrote');
});

test('a deleted reply does not make a thread look fresh or answered', () => {
  const deleted = reply('r', null, 'p', NOW - HOUR, { deleted: true, text: '' });
  const [opening, answer] = [
    post('p', 'ana', NOW - 20 * DAY),
    reply('a', 'gone', 'p', NOW - 19 * DAY),
  ];
  expect(reasonInWords(card([opening, deleted]).reason)).toBe('Nobody has answered this yet');
  expect(reasonInWords(card([opening, answer, deleted]).reason)).toBe(
    'By a classmate you have not talked with yet',
  );
  expect(reasonInWords(card([{ ...opening, authorId: null }, answer, deleted]).reason)).toBe(
    'There is room for your view',
  );
});

test('"Close to your goal" goes as soon as that goal is deleted', () => {
  const reasonWith = (notes) => {
    const verdicts = [{ noteId: 'note-1', hasGoal: true }];
    const suggestions = underGoals([{ target, affinity: 'goal' }], notes, verdicts);
    const part = course([post('p', 'ana', NOW - DAY)]);
    const reader = { studentId: 'me', optedOutIds: new Set() };
    return reasonInWords(
      cardsGiven({ settings: DEFAULT_SETTINGS }, part, suggestions, reader, NOW)[0].reason,
    );
  };
  expect(reasonWith([{ id: 'note-1' }])).toBe('Close to your goal');
  expect(reasonWith([])).toBe('Nobody has answered this yet');
});

const FILLER = 'The survey covered many streets in the old town. '.repeat(8);

test.each([
  ['Short. Why do trees cool a street?', /^Short\. Why do trees cool a street\?$/],
  [
    `${FILLER}Why do trees cool a street? Thanks.`,
    /^The survey .* … Why do trees cool a street\?$/,
  ],
  [`${FILLER}What do you think?`, /^The survey [^?]*…$/],
])('the excerpt has the question that a post asks: %#', (text, excerpt) => {
  expect(card([post('p', 'ana', NOW - DAY, { text })]).excerpt).toMatch(excerpt);
});

test('a page gives another true reason before it repeats one', () => {
  const posts = ['p', 'q', 'r'].map((id) =>
    post(id, 'ana', NOW - DAY, { text: 'Is shade cheap?' }),
  );
  const suggested = posts.map(({ id }) => threadSuggestion(course(posts), 'me', id));
  expect(cardsShown(course(posts), 'me', suggested).map(({ reason }) => reason.kind)).toEqual([
    'open-question',
    'unmet',
    'open-question',
  ]);
});
