import { once } from 'node:events';
import { embedStudents } from '../../server/analysis/embedding/student2vec.ts';
import { raiseFlags } from '../../server/analysis/flags/flags.ts';
import { fitRisk } from '../../server/analysis/flags/risk.ts';
import { classifyGoals } from '../../server/analysis/goals/classes.ts';
import { fitRanking } from '../../server/analysis/suggestions/ranking/model.ts';
import { suggestThreads } from '../../server/analysis/suggestions/suggest.ts';
import { SHIPPED_WEIGHTS } from '../../server/analysis/weights.ts';
import { courseAt } from '../../server/course/course.ts';
import type { CourseRecord } from '../../server/course/record.ts';
import { threadsOf } from '../../server/course/threads.ts';
import type { Time } from '../../server/course/time.ts';
import { timed } from '../figures.ts';
import type { Figure } from '../figures.ts';

const [{ record, now }] = (await once(process, 'message')) as [{ record: CourseRecord; now: Time }];
const course = courseAt(record, now);
const known = {
  embedding: embedStudents(course),
  goals: classifyGoals(course),
  attention: raiseFlags(course, fitRisk(course, SHIPPED_WEIGHTS.risk)),
};
const { result, seconds } = await timed(() =>
  suggestThreads(course, fitRanking(course, SHIPPED_WEIGHTS.ranking, known), known),
);
const megabytes = process.resourceUsage().maxRSS / 1024;
const served = [...result.values()].filter(({ suggested }) => suggested.length > 0).length;
const figures: Figure[] = [
  { name: 'Suggestions: threads', value: threadsOf(course).size, unit: '', atLeast: 10_000 },
  { name: 'Suggestions: students with cards', value: served, unit: '' },
  { name: 'Suggestions for 5,000 students: time', value: seconds, unit: 's', atMost: 20 },
  { name: 'Suggestions for 5,000 students: memory', value: megabytes, unit: 'MB', atMost: 1000 },
];
process.send?.(figures, () => {
  process.disconnect();
});
