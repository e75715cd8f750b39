import { range } from 'd3-array';
import { DAY } from '../../course/time.ts';
import { addTopic, post } from '../world/discussions.ts';
import { addPrompt } from './prompts.ts';
import { hoursAfter, isPresent, mayAddress, timeOnDay } from './stage.ts';
import type { Stage } from './stage.ts';
import phrases from './text/phrases.json' with { type: 'json' };
import { inTurn } from './wording.ts';

export function addAnonymousTopic(stage: Stage): void {
  const { chance, options, students, weekStart } = stage;
  const createdAt = weekStart(Math.floor(options.weeks / 2));
  const topic = addPrompt(stage, 'How is the course going? (anonymous)', {
    text: 'Say what is working and what is not. Nobody will see your name.',
    anonymous: 'full_anonymity',
    createdAt,
  });
  const writers = chance.shuffled(students).slice(0, phrases.worries.length);
  for (const [day, author] of writers.entries()) {
    const [text, at] = [inTurn(phrases.worries, day), timeOnDay(stage, createdAt, day)];
    if (isPresent(stage, author, at)) post(topic, { authorId: author.id, text, at });
  }
}

/** Questions that students raise themselves, spread over the term. The last is a day old. */
export function addStudentTopics(stage: Stage): void {
  const { course, chance, options, students, now, weekStart } = stage;
  const { questions } = phrases;
  const count = options.topics === null ? questions.length : options.topics - course.topics.size;
  const span = Math.max(now - DAY - weekStart(0), 0);
  for (const index of range(count)) {
    const { title, text, answers } = inTurn(questions, index);
    const createdAt = hoursAfter(stage, weekStart(0) + (span * (index + 1)) / count, -3, 0);
    const present = students.filter((each) => !each.habit && isPresent(stage, each, createdAt));
    if (present.length === 0) continue;
    const author = chance.pick(present);
    const numbered = index < questions.length ? title : `${title} (${index + 1})`;
    const topic = addTopic(course, numbered, { authorId: author.id, text, createdAt });

    let at = createdAt;
    for (const answer of answers.slice(0, 1 + chance.weighted([1, 2, 2]))) {
      const helper = chance.pick(present);
      at = hoursAfter(stage, at, 4, 40);
      if (!mayAddress(helper, author) || !isPresent(stage, helper, at)) continue;
      post(topic, { authorId: helper.id, text: answer, at });
    }
  }
}
