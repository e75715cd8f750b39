import type { Id } from '../../course/record.ts';
import { DAY, HOUR } from '../../course/time.ts';
import { mayPost } from '../world/access.ts';
import { assignedToEveryone, override } from '../world/assigning.ts';
import { addAssignment, addModule, addPage, comment, grade } from '../world/coursework.ts';
import { addTopic, changeAudience, deleteEntry, editEntry, post } from '../world/discussions.ts';
import { addGroupSet, addSection, drop, enrol, idsWithRole } from '../world/roster.ts';
import type {
  Assigning,
  SimModule,
  SimOverride,
  SimTopic,
  OverrideTarget,
} from '../world/types.ts';
import { addUser } from '../world/world.ts';
import { review, setWork } from './assignments.ts';
import { addPrompt } from './prompts.ts';
import { hoursAfter } from './stage.ts';
import type { Stage } from './stage.ts';
import phrases from './text/phrases.json' with { type: 'json' };
import { inTurn } from './wording.ts';

/** Everything in Canvas that a careless reader would get wrong, once each. */
export function addOddities(stage: Stage): void {
  addOddPeople(stage);
  addNarrowTopics(stage);
  addClosedTopics(stage);
  addOddEntries(stage);
  addOddCoursework(stage);
  addUnthreadedTopic(stage);
}

function someStudents({ course, chance }: Stage, count: number): Id[] {
  return chance.shuffled(idsWithRole(course, 'student')).slice(0, count);
}

/** A topic with one thread, written a day or two ago by students who could then post in it. */
function addLively(stage: Stage, title: string, details: Parameters<typeof addTopic>[2]): SimTopic {
  const topic = addPrompt(stage, title, { text: 'Share what you found.', ...details });
  const writers = someStudents(stage, Infinity).filter((id) => mayPost(topic, id));
  let parentId: Id | null = null;
  writers.slice(0, 3).forEach((authorId, index) => {
    const at = hoursAfter(stage, stage.now - 2 * DAY, index * 8, index * 8 + 7);
    parentId = post(topic, { authorId, parentId, text: inTurn(phrases.hobbies, index), at }).id;
  });
  return topic;
}

function addOddPeople(stage: Stage): void {
  const { course, weekStart } = stage;
  const createdAt = weekStart(0);
  const sectionId = addSection(course, 'Lab');
  for (const id of someStudents(stage, 4)) enrol(course, id, 'student', { sectionId, createdAt });
  enrol(course, addUser(course.world, 'Ida Invited').id, 'student', {
    state: 'invited',
    createdAt,
  });
  const concluded = enrol(course, addUser(course.world, 'Conrad Concluded').id, 'student', {
    createdAt,
  });
  drop(course, concluded.userId, 'completed', createdAt + HOUR);
}

function addNarrowTopics(stage: Stage): void {
  const { course, now } = stage;
  const section = (index: number): OverrideTarget & { id: Id } => ({
    kind: 'section',
    id: inTurn(course.sections, index).id,
  });
  const to = (target: OverrideTarget, details?: Partial<SimOverride>): SimOverride =>
    override(course, target, details);
  const only = (...overrides: SimOverride[]): Assigning => ({
    ...assignedToEveryone(),
    onlyVisibleToOverrides: true,
    overrides,
  });
  const named = (count: number): OverrideTarget => ({
    kind: 'students',
    ids: someStudents(stage, count),
  });
  const tags = addGroupSet(course, 'Support', { Honors: someStudents(stage, 5) }, { tags: true });

  addLively(stage, 'For one section', { sectionIds: [section(0).id] });
  addLively(stage, 'For a few students', { assigning: only(to(named(4))) });
  addLively(stage, 'For a tag', {
    assigning: only(to({ kind: 'group', id: inTurn(tags.groups, 0).id })),
  });
  addLively(stage, 'For all but two', {
    assigning: only(to({ kind: 'course' }), to(named(2), { unassign: true })),
  });
  addLively(stage, 'On a mastery path', { assigning: only(to({ kind: 'mastery-path' })) });
  const late = { unlockAt: now + DAY, dueAt: now + 5 * DAY };
  addLively(stage, 'With dates by section', {
    graded: true,
    assigning: {
      ...assignedToEveryone({ dueAt: now + DAY }),
      overrides: [to(section(1), late), to(named(2), { dueAt: now + 9 * DAY })],
    },
  });
  for (const [title, assigning] of [
    ['In a module for one section', assignedToEveryone()],
    ['In a module, with its own audience too', only(to(named(8)))],
  ] as const) {
    const topicIds = [addLively(stage, title, { assigning }).id];
    addModule(course, title, { topicIds, overrides: [to(section(0))] });
  }
}

function addClosedTopics(stage: Stage): void {
  const { course, now } = stage;
  changeAudience(addLively(stage, 'Closed for comments', {}), { locked: true });
  changeAudience(addLively(stage, 'Past its lock date', {}), { lockAt: now - HOUR });
  addLively(stage, 'A draft', { published: false, graded: true });
  addLively(stage, 'Not yet open', { assigning: assignedToEveryone({ unlockAt: now + DAY }) });
  addLively(stage, 'Post before you read', { postFirst: true });
  addLively(stage, 'Names optional', { anonymous: 'partial_anonymity' });
  addLively(stage, 'An announcement', { announcement: true });
  const basics = addModule(course, 'Basics', { completedByIds: someStudents(stage, 6) });
  const inModule = (title: string, lock: Partial<SimModule>): SimModule =>
    addModule(course, title, { ...lock, topicIds: [addLively(stage, title, {}).id] });
  inModule('In a module that opens later', { unlockAt: now + 2 * DAY });
  inModule('In a draft module', { published: false });
  inModule('In a module with a prerequisite', { prerequisiteIds: [basics.id] });
  const steps = ['The first step', 'The second step'].map(
    (title) => addLively(stage, title, {}).id,
  );
  addModule(course, 'In order', { sequential: true, topicIds: steps });
}

function addOddEntries(stage: Stage): void {
  const { cast, now, studyGroups } = stage;
  addLively(stage, 'Not threaded', { threaded: false });
  const topic = addLively(stage, 'With edits and deletions', {});
  const [first, second] = topic.entries.keys();
  if (first) deleteEntry(topic, first);
  if (second) editEntry(topic, second, 'Edited: 2 < 3 & "quotes" stay <b>text</b>.');
  post(topic, { authorId: cast.testStudent, text: 'Testing, testing.', at: now - HOUR });
  post(topic, { authorId: cast.teacher, text: 'A note from your teacher.', at: now - HOUR });

  const group = studyGroups?.groups[0];
  const [authorId] = group?.memberIds ?? [];
  if (group && authorId) addLively(stage, 'Planning our project', { group, authorId });
}

function addOddCoursework(stage: Stage): void {
  const { course, cast, now, studyGroups } = stage;
  review(stage, setWork(stage, 'Anonymous critique', 0, { peerReviews: 'anonymous' }));
  addAssignment(course, 'Unpublished quiz', { published: false });
  const poster = setWork(stage, 'Group poster', 0, { groupSetId: studyGroups?.id ?? null });
  const [ownerId = '', reviewerId = ''] = someStudents(stage, 2);
  const at = now - HOUR;
  comment(poster, { ownerId, authorId: cast.teacher, text: 'Well done.', at });
  comment(poster, { ownerId, authorId: ownerId, text: 'Thank you.', at });
  grade(poster, reviewerId, 'excused', at);

  const group = studyGroups?.groups[0];
  if (!group) return;
  const revisions = [...group.memberIds].map((editorId) => ({ editorId, at }));
  addPage(course, 'Our notes', { group, revisions });
}

function addUnthreadedTopic(stage: Stage): void {
  const topic = addPrompt(stage, 'With no Reply buttons', { text: 'One each.', threaded: false });
  someStudents(stage, 3).forEach((authorId, index) => {
    post(topic, { authorId, text: inTurn(phrases.hobbies, index), at: stage.now - DAY });
  });
}
