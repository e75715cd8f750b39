import { DAY, HOUR } from '../../server/course/time.ts';
import { addTopic, post } from '../../server/demo/world/discussions.ts';
import { saveSettings } from '../../server/store/courses.ts';

export const TITLE = 'Week 10: Ice and stone';

/** A discussion due in two hours. All the ordinary students but the last have posted, and the sixth is answered. */
export function addWeek({ course, cast, ordinaryIds }) {
  const at = Date.now() - HOUR;
  const details = {
    authorId: cast.teacher,
    text: 'What has the ice left behind?',
    createdAt: at - DAY,
  };
  const topic = addTopic(course, TITLE, details);
  topic.assigning.dueAt = Date.now() + 2 * HOUR;
  const entries = ordinaryIds.slice(0, -1).map((authorId, place) => {
    const subject = place === 1 ? 'glaciers and moraines' : `valley number ${place}`;
    return post(topic, {
      authorId,
      at,
      text: `I looked at ${subject}. Why is the east side so much steeper?`,
    });
  });
  const answer = post(topic, {
    authorId: ordinaryIds[0],
    parentId: entries[5].id,
    at: at + 1000,
    text: 'The slope',
    html: '<p>The slope is <img class="equation_image" data-equation-content="\\frac{h}{d^2}">, as here: <img alt="my sketch"> <video></video></p>',
  });
  return { topic, entries, answer };
}

export async function requireReplies(stack, { id: discussionId, assigning: { dueAt } }) {
  const own = {
    discussionId,
    required: true,
    firstPostDueAt: dueAt,
    replies: 2,
    repliesDueAt: dueAt,
  };
  await saveSettings((await stack.stored()).key, { ownRequirements: [own] });
  await stack.sync('full');
}
