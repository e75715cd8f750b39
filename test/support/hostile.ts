import { addTopic, post } from '../../server/demo/world/discussions.ts';
import type { generateWorld } from '../../server/demo/sample/generate.ts';

export const HOSTILE = [
  '<img src=x onerror=alert(1)> "\'><b id=injected>Bold',
  '=HYPERLINK("http://example.test","x")',
  '\u202eليلى عبد الرحمن',
  'W'.repeat(500),
];

/** Gives planted students, a section, a group and a discussion text that tries to be more than text. */
export function makeHostile({ users, course, planted }: ReturnType<typeof generateWorld>) {
  const enrolled = planted.filter(({ kind }) => kind !== 'dropped' && kind !== 'late-joiner');
  const ids = enrolled.slice(0, HOSTILE.length).map(({ studentId }) => studentId);
  const topic = addTopic(course, HOSTILE[0] + HOSTILE[3]!.slice(300));
  for (const [index, id] of ids.entries()) users.get(id)!.name = HOSTILE[index]!;
  const writers = enrolled.filter(({ kind }) => kind === 'unanswered');
  for (const { studentId: authorId } of writers) {
    post(topic, { authorId, text: HOSTILE.join(' ') });
  }
  course.sections[0]!.name = HOSTILE[0] + HOSTILE[3]!.slice(300);
  course.groupSets[0]!.groups[0]!.name = HOSTILE[0] + HOSTILE[3]!.slice(300);
  return ids;
}
