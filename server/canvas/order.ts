import { compareIds, oldestFirst } from '../course/people.ts';
import type { CourseEvent, CourseFacts, Duty, Gap, Id } from '../course/record.ts';

export function byId(a: { id: Id }, b: { id: Id }): number {
  return compareIds(a.id, b.id);
}

export function keyOfEvent({ actorId, action, at, assetId }: CourseEvent): string {
  return `${actorId} ${action} ${at} ${assetId ?? ''}`;
}

/**
 * One order, whether a row was read or carried over, so that an unchanged course reads the same.
 * Posts already have one: by topic, and oldest first.
 */
export function inOrder(facts: CourseFacts): CourseFacts {
  return {
    ...facts,
    sections: facts.sections.toSorted(oldestFirst),
    events: facts.events.toSorted(byActor),
    assignments: facts.assignments.toSorted(oldestFirst),
    duties: facts.duties.toSorted(byStudent),
    gaps: facts.gaps.toSorted(byTopic),
  };
}

function byActor(a: CourseEvent, b: CourseEvent): number {
  return (
    compareIds(a.actorId, b.actorId) ||
    a.at - b.at ||
    compareIds(a.action, b.action) ||
    compareIds(a.assetId ?? '', b.assetId ?? '')
  );
}

function byStudent(a: Duty, b: Duty): number {
  return compareIds(a.studentId, b.studentId) || compareIds(a.assignmentId, b.assignmentId);
}

function byTopic(a: Gap, b: Gap): number {
  return compareIds(a.topicId ?? '', b.topicId ?? '') || compareIds(a.source, b.source);
}
