import { randomLcg } from 'd3-random';
import { DAY, HOUR, SECOND } from '../../server/course/time.ts';
import { mayPost } from '../../server/demo/world/access.ts';
import { override } from '../../server/demo/world/assigning.ts';
import { addModule, comment, grade, submit } from '../../server/demo/world/coursework.ts';
import {
  addTopic,
  changeAudience,
  deleteEntry,
  deleteTopic,
  editEntry,
  like,
  post,
} from '../../server/demo/world/discussions.ts';
import {
  activeEnrolments,
  drop,
  enrol,
  groupsOf,
  idsWithRole,
  reEnrol,
  visit,
} from '../../server/demo/world/roster.ts';
import type { SimCourse, OverrideTarget } from '../../server/demo/world/types.ts';
import { addUser } from '../../server/demo/world/world.ts';

/** Seeded things that people do in a course between two syncs. */
export function randomChanges(course: SimCourse, seed: number) {
  const random = randomLcg(seed);
  const chance = (share: number) => random() < share;
  const pick = <T>(items: Iterable<T>) => {
    const list = [...items];
    return list[Math.floor(random() * list.length)]!;
  };
  const { clock } = course.world;
  const topics = () => [...course.topics.values()].filter((topic) => !topic.announcement);
  const root = () => pick(topics().filter((topic) => !topic.group));
  const students = () => idsWithRole(course, 'student');
  const someStudents = () => students().filter(() => chance(0.4));
  const date = () => (chance(0.6) ? null : clock.now() + pick([-2 * DAY, -HOUR, HOUR, 2 * DAY]));
  const entry = () =>
    pick(
      topics().flatMap((topic) =>
        [...topic.entries.values()]
          .filter((each) => !each.deleted)
          .map(({ id }) => [topic, id] as const),
      ),
    );
  const target = (): OverrideTarget =>
    pick<OverrideTarget>([
      { kind: 'students', ids: someStudents() },
      { kind: 'section', id: pick(course.sections).id },
      { kind: 'section', id: pick(course.sections).id },
      { kind: 'group', id: pick(groupsOf(course)).id },
      { kind: 'course' },
    ]);
  const targets = () => [target(), target(), target()].filter(() => chance(0.5));
  const work = () =>
    pick(
      course.assignments.filter(
        (each) => each.published && each.submissionType !== 'discussion_topic' && !each.groupSetId,
      ),
    );
  const dropped: string[] = [];

  const write = () => {
    const authorId = pick(students());
    const topic = pick(topics().filter((each) => mayPost(each, authorId)));
    const parentId = pick([null, ...topic.entries.keys()]);
    const mentionIds = chance(0.3) ? [pick(students())] : [];
    post(topic, { authorId, parentId, mentionIds, text: `A thought, ${random()} <of> them.` });
  };

  const activity = [
    write,
    write,
    () => editEntry(...entry(), `Edited to ${random()}.`),
    () => deleteEntry(...entry()),
    () => like(...entry(), pick(students())),
    () => visit(course, pick(students())),
    () => addTopic(course, 'A question', { authorId: pick(students()), text: 'Can anyone help?' }),
    () => deleteTopic(root()),
    () => submit(work(), pick(students())),
    () => grade(work(), pick(students()), 'excused'),
    () => {
      const assignment = pick(
        course.assignments.filter((each) => each.peerReviews && !each.groupSetId),
      );
      const ownerId = pick(students());
      submit(assignment, ownerId);
      comment(assignment, { ownerId, authorId: pick(students()), text: `Good, ${random()}.` });
    },
    () => {
      dropped.push(pick(students()));
      drop(course, dropped.at(-1)!, pick(['deleted', 'inactive', 'completed'] as const));
    },
    () => dropped.splice(0, 1).forEach((id) => reEnrol(course, id)),
    () =>
      enrol(course, addUser(course.world, 'Lee Late').id, 'student', {
        sectionId: pick(course.sections).id,
      }),
  ];

  const audiences = [
    () =>
      changeAudience(
        root(),
        pick([{ published: chance(0.5) }, { locked: chance(0.5) }, { postFirst: chance(0.7) }]),
      ),
    () => changeAudience(root(), { unlockAt: date(), lockAt: date() }),
    () => changeAudience(root(), { sectionIds: chance(0.7) ? [pick(course.sections).id] : null }),
    () =>
      changeAudience(root(), {
        onlyVisibleToOverrides: chance(0.5),
        overrides: targets().map((to) =>
          override(course, to, {
            unassign: chance(0.2),
            unlockAt: to.kind === 'course' ? undefined : date(),
            lockAt: date(),
          }),
        ),
      }),
    () =>
      addModule(course, 'A unit', {
        topicIds: [...new Set([root().id, root().id])],
        published: chance(0.8),
        sequential: chance(0.4),
        unlockAt: date(),
        prerequisiteIds: chance(0.4) ? [pick(course.modules).id] : [],
        completedByIds: someStudents(),
        overrides: targets()
          .filter(({ kind }) => kind !== 'course' && chance(0.6))
          .map((to) => override(course, to)),
      }),
    () => (pick(course.modules).completedByIds = someStudents()),
    () =>
      (pick(course.modules).overrides = [
        override(course, { kind: 'students', ids: someStudents() }),
      ]),
    () => (activeEnrolments(course, pick(students()))[0]!.sectionId = pick(course.sections).id),
  ];

  const swapGroup = () => {
    const { groups } = pick(course.groupSets);
    const id = pick(students());
    for (const group of groups) group.memberIds.delete(id);
    if (chance(0.7)) pick(groups).memberIds.add(id);
  };

  const apply = (changes: (() => unknown)[]) => (count: number) => {
    for (let done = 0; done < count; done++) {
      clock.advance(pick([1, 20, 90, 600]) * SECOND);
      pick(changes)();
    }
  };
  return {
    pick,
    any: apply([...activity, ...audiences]),
    ofSettings: apply([...audiences, swapGroup]),
    ofAudiences: apply([...audiences, swapGroup, write]),
  };
}
