import { MINUTE, WEEK } from '../../course/time.ts';
import { assignedToEveryone } from '../world/assigning.ts';
import { addAssignment, addPage, comment } from '../world/coursework.ts';
import { grade, submissionOf, submit } from '../world/coursework.ts';
import { enrolmentsOf } from '../world/roster.ts';
import type { SimAssignment } from '../world/types.ts';
import { hoursAfter, isPresent, mayAddress, timeOnDay } from './stage.ts';
import type { Stage, SampleStudent } from './stage.ts';
import phrases from './text/phrases.json' with { type: 'json' };
import { inTurn } from './wording.ts';

/** Two graded essays, a peer-reviewed proposal between them, and a page that students share. */
export function addCoursework(stage: Stage): void {
  const { course, options, students } = stage;
  const essays = [
    setWork(stage, 'Neighborhood portrait', 0, { submissionType: 'online_text_entry' }),
    setWork(stage, 'Policy memo', Math.max(options.weeks - 3, 0)),
  ];
  const proposal = setWork(stage, 'Project proposal', Math.floor(options.weeks * 0.3), {
    peerReviews: 'named',
  });
  review(stage, proposal);
  addGlossary(stage);
  for (const { id } of students) {
    const [first, second] = essays.map((essay) => submissionOf(essay, id).score ?? 0);
    const finalScore = ((first ?? 0) + (second ?? 0)) / 2;
    for (const row of enrolmentsOf(course, id)) row.finalScore = finalScore;
  }
}

/** An assignment due at the end of `week`, handed in and graded as far as time allows. */
export function setWork(
  stage: Stage,
  name: string,
  week: number,
  details: Partial<SimAssignment> = {},
): SimAssignment {
  const { course, chance, students, now, weekStart } = stage;
  const assignment = addAssignment(course, name, {
    createdAt: weekStart(0) - 2 * WEEK,
    assigning: assignedToEveryone({ dueAt: weekStart(week + 1) - MINUTE }),
    ...details,
  });
  const takesText = assignment.submissionType === 'online_text_entry';
  for (const student of students) {
    const at = timeOnDay(stage, weekStart(week), chance.between(3, 7.3));
    if (!isPresent(stage, student, at) || chance.happens(student.lapse)) continue;
    const text = `${chance.pick(phrases.backgrounds)} My neighborhood is in ${student.place}.`;
    submit(assignment, student.id, { text: takesText ? text : null, at });
    const gradedAt = hoursAfter(stage, at, 48, 96);
    const score = Math.round(chance.between(72, 98) - 100 * student.lapse + week / 2);
    if (gradedAt <= now) grade(assignment, student.id, Math.min(score, 100), gradedAt);
  }
  return assignment;
}

/** Each student who handed it in comments on the work of the next, in a shuffled ring. */
export function review(stage: Stage, assignment: SimAssignment): void {
  const { chance, students } = stage;
  const handedInAt = ({ id }: SampleStudent): number | null =>
    submissionOf(assignment, id).submittedAt;
  const ring = chance.shuffled(students.filter((student) => handedInAt(student) !== null));
  ring.forEach((reviewer, index) => {
    const owner = inTurn(ring, index + 1);
    const from = Math.max(assignment.assigning.dueAt ?? 0, handedInAt(owner) ?? 0);
    const at = hoursAfter(stage, from, 8, 100);
    if (!mayAddress(reviewer, owner) || !isPresent(stage, reviewer, at)) return;
    const text = chance.pick(phrases.reviews);
    comment(assignment, { ownerId: owner.id, authorId: reviewer.id, text, at });
  });
}

function addGlossary(stage: Stage): void {
  const { course, cast, chance, options, students, weekStart } = stage;
  const edits = students
    .filter(({ habit }) => !habit && chance.happens(0.15))
    .map((student) => ({
      student,
      at: timeOnDay(stage, weekStart(0), chance.between(0, 7 * options.weeks)),
    }))
    .filter(({ student, at }) => isPresent(stage, student, at))
    .map(({ student, at }) => ({ editorId: student.id, at }))
    .sort((a, b) => a.at - b.at);
  addPage(course, 'Class glossary', {
    text: 'Add a term that you had to look up, with a definition in your own words.',
    revisions: [{ editorId: cast.teacher, at: weekStart(0) - WEEK }, ...edits],
  });
}
