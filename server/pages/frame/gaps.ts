import type { Gap } from '../../course/record.ts';
import { isExcluded } from '../../course/threads.ts';
import type { Scope } from '../scope/scope.ts';

const MOST_GAPS = 12;

/** What would make a student look quieter than they are. */
const OF_EXCHANGES: Gap['source'][] = [
  'roster',
  'topic',
  'groups',
  'peer-reviews',
  'rubric-reviews',
];

/**
 * By a page's first path segment, what it would get wrong without. What Canvas hides by design, such
 * as an anonymous discussion, is named where it would be missed, and on Settings with all the rest.
 */
const BEARING: Partial<Record<string, Gap['source'][]>> = {
  'this-week': [...OF_EXCHANGES, 'audience', 'sections'],
  discussions: ['topic', 'groups', 'audience', 'sections', 'submissions', 'anonymous-topic'],
  everyone: [...OF_EXCHANGES, 'sections'],
  students: [...OF_EXCHANGES, 'last-activity'],
  'class-map': OF_EXCHANGES,
};

const pageOf = (path: string): string => path.split('/')[1] ?? '';

export function gapsFor({ course, limited, students }: Scope, path: string): string[] {
  // The first page names whatever has gone wrong, since that can hold back its flags.
  const isHome = pageOf(path) === 'this-week';
  const bears = ({ source, topicId, isFault, unseen }: Gap): boolean =>
    students.length > 0 &&
    (!!BEARING[pageOf(path)]?.includes(source) || (isHome && !!(isFault ?? unseen))) &&
    !(topicId !== null && isExcluded(course, topicId));
  const isSettings = pageOf(path) === 'settings';
  // A discussion's title can belong to another section.
  const gaps = new Set(
    (isSettings ? course.gaps : course.gaps.filter(bears)).map(({ topicId, explanation }) =>
      limited && topicId !== null ? 'Some discussions could not be read in full.' : explanation,
    ),
  );
  const more = gaps.size - MOST_GAPS;
  return more > 0 && !isSettings
    ? [...[...gaps].slice(0, MOST_GAPS), `And ${more} more, which Settings lists.`]
    : [...gaps];
}

/** Whether the page uses the word, and so should say what it means. */
export function countsExchanges(path: string): boolean {
  return ['this-week', 'everyone', 'students', 'class-map', 'results'].includes(pageOf(path));
}
