import type { Id } from '../../../course/record.ts';
import { hasPermission } from '../../world/access.ts';
import type { Conversation, SimCourse } from '../../world/types.ts';
import { newId } from '../../world/world.ts';
import { isTrue, listOf } from '../parameters.ts';
import type { ApiCall, ApiHandlers } from './call.ts';
import { iso, userJson } from './json.ts';
import { SimRefusal } from './refusal.ts';
import { visibleEnrolments } from './roster.ts';

const invalid = (attribute: string, message: string): SimRefusal =>
  new SimRefusal(400, [{ attribute, message }]);

export const conversationEndpoints: ApiHandlers = {
  'POST /conversations'(call) {
    const { school, query, userId } = call;
    const code = query.get('context_code');
    const course = school.world.courses.find(({ id }) => code === `course_${id}`);
    if (!course) throw invalid('context_code', 'invalid');
    if (!query.get('body')) throw invalid('body', 'blank');
    if ((query.get('subject') ?? '').length > 255) throw invalid('subject', 'too_long');
    const recipientIds = recipientsOf(call, course);

    const together = isTrue(query, 'group_conversation') && !isTrue(query, 'bulk_message');
    const anew = isTrue(query, 'force_new') || isTrue(query, 'group_conversation');
    if (recipientIds.length > 100 && (together || !anew)) {
      throw invalid('recipients', 'too many for group conversation');
    }
    const audiences = together ? [recipientIds] : recipientIds.map((id) => [id]);
    call.res.status(201);
    return audiences.map((ids) => deliver(call, course, [userId, ...ids], anew));
  },
};

function recipientsOf(call: ApiCall, course: SimCourse): Id[] {
  const ids = listOf(call.query, 'recipients');
  const reachable = visibleEnrolments(call, course).filter(({ state }) => state === 'active');
  if (ids.length === 0) throw invalid('recipients', 'blank');
  if (!hasPermission(course, call.userId, 'send_messages')) {
    throw invalid('recipients', 'restricted by role');
  }
  if (!ids.every((id) => reachable.some(({ userId }) => userId === id))) {
    throw invalid('recipients', 'invalid');
  }
  return ids;
}

/** Unless a new thread is asked for, a message joins the pair's old one and loses its subject. */
function deliver(call: ApiCall, course: SimCourse, participantIds: Id[], anew: boolean): object {
  const { world } = course;
  const isTheirs = (each: Conversation): boolean =>
    each.participantIds.toSorted().join() === participantIds.toSorted().join();
  let conversation = anew ? undefined : world.conversations.find(isTheirs);
  if (!conversation) {
    const subject = call.query.get('subject') ?? '';
    conversation = { id: newId(world), subject, courseId: course.id, participantIds, messages: [] };
    world.conversations.push(conversation);
  }
  const body = call.query.get('body') ?? '';
  const createdAt = world.clock.now();
  conversation.messages.push({ id: newId(world), authorId: call.userId, body, createdAt });
  return {
    id: conversation.id,
    subject: conversation.subject,
    workflow_state: 'read',
    last_authored_message: body.slice(0, 100),
    last_authored_message_at: iso(createdAt),
    message_count: conversation.messages.length,
    context_code: `course_${course.id}`,
    participants: participantIds.map((id) => userJson(world, id)),
  };
}
