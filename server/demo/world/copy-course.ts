import { assignedToEveryone } from './assigning.ts';
import { addAssignment, addPage } from './coursework.ts';
import { addTopic } from './discussions.ts';
import { enrol, idsWithRole } from './roster.ts';
import type { Assigning, SimCourse } from './types.ts';
import { addCourse } from './world.ts';

/** Canvas's course copy: the teachers' content with its old dates, and no students or posts. */
export function copyCourse(source: SimCourse): SimCourse {
  const { code, timeZone, startAt, endAt } = source;
  const copy = addCourse(source.world, `${source.name} (copy)`, { code, timeZone, startAt, endAt });
  for (const id of idsWithRole(source, 'teacher')) enrol(copy, id, 'teacher');
  const oldDates = ({ dueAt, unlockAt, lockAt }: Assigning): Assigning =>
    assignedToEveryone({ dueAt, unlockAt, lockAt });

  for (const topic of source.topics.values()) {
    if (topic.group) continue;
    const { text, published, announcement, anonymous, postFirst, threaded } = topic;
    addTopic(copy, topic.title, {
      ...{ text, published, announcement, anonymous, postFirst, threaded },
      embeds: [...topic.embeds],
      assigning: oldDates(topic.assigning),
      graded: topic.assignment !== null,
    });
  }
  for (const { name, submissionType, published, assigning } of source.assignments) {
    if (submissionType === 'discussion_topic') continue;
    addAssignment(copy, name, { submissionType, published, assigning: oldDates(assigning) });
  }
  for (const { title, text, group, embeds } of source.pages)
    if (!group) addPage(copy, title, { text, embeds: [...embeds] });
  return copy;
}
