import { group as groupBy, sort } from 'd3-array';
import { isStaff, isThreaded, mayOpen, mayPost, mayRead, mayReply } from '../../world/access.ts';
import { deleteEntry, post, reply } from '../../world/discussions.ts';
import { visit as noteVisit } from '../../world/roster.ts';
import type { SimTopic } from '../../world/types.ts';
import { parameter } from '../parameters.ts';
import { toHtml } from '../rest/json.ts';
import { topicPath } from '../rest/topics.ts';
import { launchForm } from './launches.ts';
import { courseOf, Denial, placementOf, present } from './visit.ts';
import type { SimPages, Screen, SimVisit } from './visit.ts';

export const discussionPages: SimPages = {
  'GET /courses/:courseId/discussion_topics'(visit) {
    const course = courseOf(visit);
    const open = [...course.topics.values()].filter(
      (topic) => !topic.root && mayOpen(topic, visit.user.id),
    );
    const now = course.world.clock.now();
    const openedAt = ({ assigning, createdAt }: SimTopic): number =>
      assigning.unlockAt ?? createdAt;
    const topics = sort(open, (topic) => -openedAt(topic)).map((topic) => ({
      topic,
      href: topicPath(topic),
      upcoming: openedAt(topic) > now,
      count: [topic, ...topic.children].reduce((sum, { entries }) => sum + entries.size, 0),
    }));
    const screen = { view: 'discussions', title: 'Discussions', tab: 'discussions' };
    return { ...screen, course, locals: { topics } };
  },
  // The simulator grades nothing, so this shows the work: the student's first entry.
  'GET /courses/:courseId/gradebook/speed_grader'(visit) {
    const { req, user } = visit;
    const course = courseOf(visit);
    if (!isStaff(course, user.id)) throw new Denial('SpeedGrader is for staff.');
    const topics = [...course.topics.values()].filter(
      ({ assignment }) => assignment?.id === parameter(req, 'assignment_id'),
    );
    for (const topic of topics) {
      for (const { id, authorId } of topic.entries.values())
        if (authorId === parameter(req, 'student_id')) return `${topicPath(topic)}?entry_id=${id}`;
    }
    return topicPath(present(topics[0], 'assignment'));
  },
  'GET /courses/:courseId/discussion_topics/:topicId': showTopic,
  'GET /groups/:groupId/discussion_topics/:topicId': showTopic,
  'POST /courses/:courseId/discussion_topics/:topicId': writeInTopic,
  'POST /groups/:groupId/discussion_topics/:topicId': writeInTopic,
};

function topicOf({ site, req, user }: SimVisit): SimTopic {
  const [match] = site.world.courses.flatMap(
    ({ topics }) => topics.get(String(req.params.topicId)) ?? [],
  );
  const topic = present(match && topicPath(match) === req.path ? match : null, 'discussion');
  if (!mayOpen(topic, user.id)) throw new Denial('This discussion is not open to you.');
  return topic;
}

function showTopic(visit: SimVisit): Screen | string {
  const { req, user } = visit;
  const topic = topicOf(visit);
  const { course } = topic;
  const own = topic.children.find(({ group }) => group?.memberIds.has(user.id));
  if (own && !isStaff(course, user.id)) return topicPath(own);
  noteVisit(course, user.id);
  const placement = 'editor_button';
  const isInserting =
    parameter(req, 'tool') &&
    isStaff(course, user.id) &&
    placementOf(visit.site, placement, course);
  const locals = {
    inserting:
      isInserting && launchForm(visit, { placement, courseId: course.id, pageId: topic.id }),
    embeds: topic.embeds.map((embed) => ({
      ...embed,
      form: launchForm(visit, { courseId: course.id, embed }),
    })),
    topic,
    topicPath,
    byParent: mayRead(topic, user.id)
      ? groupBy(topic.entries.values(), ({ parentId }) => parentId)
      : null,
    canPost: mayPost(topic, user.id),
    threaded: isThreaded(topic),
    highlightedId: parameter(req, 'entry_id'),
    markUp: toHtml.bind(null, course.world),
  };
  return { view: 'topic', title: topic.title, course, tab: 'discussions', locals };
}

function writeInTopic(visit: SimVisit): string {
  const { req, user } = visit;
  const topic = topicOf(visit);
  const doomed = topic.entries.get(parameter(req, 'delete'));
  if (doomed && (doomed.authorId === user.id || isStaff(topic.course, user.id))) {
    deleteEntry(topic, doomed.id);
    return `${topicPath(topic)}?entry_id=${doomed.id}`;
  }
  const parentId = topic.entries.get(parameter(req, 'parent'))?.id;
  const may = parentId ? mayReply(topic, user.id) && isThreaded(topic) : mayPost(topic, user.id);
  if (!may) throw new Denial('You cannot post here.');
  const text = parameter(req, 'text').replaceAll('\r\n', '\n').trim();
  if (!text) throw new Denial('A reply needs some text.');
  const details = { authorId: user.id, text };
  const { id } = parentId ? reply(topic, parentId, details) : post(topic, details);
  return `${topicPath(topic)}?entry_id=${id}`;
}
