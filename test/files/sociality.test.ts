import { expect, test } from '@jest/globals';
import { engagementPoints } from '../../server/analysis/points.ts';
import { measureSociality } from '../../server/analysis/sociality.ts';
import type { Course } from '../../server/course/course.ts';
import { POSTS_HEADER, useFiles } from './support.ts';

const { courseFrom } = useFiles();

/** Median and total popularity, authored, visited, then points. */
const figuresOf = (course: Course) =>
  Object.fromEntries(
    [...measureSociality(course)].map(([id, metrics]) => [
      id,
      [...Object.values(metrics), engagementPoints(course).get(id)],
    ]),
  );
const events = (header: string, rows: string[]) =>
  [`date,${header}`, ...rows.map((row, index) => `2024-03-04 10:${10 + index},${row}`)].join('\n');

const FORUM = `${POSTS_HEADER}
1,t1,,ada,student,2024-03-04 09:00
2,t1,1,ben,student,2024-03-04 09:01
3,t1,1,ben,student,2024-03-04 09:02
4,t1,2,cy,student,2024-03-04 09:03
5,t1,4,cy,student,2024-03-04 09:04
6,t1,4,eve,instructor,2024-03-04 09:05
7,t1,6,ada,student,2024-03-04 09:06`;

test('popularity counts each classmate once, and neither staff nor the author', async () => {
  expect(figuresOf(await courseFrom(FORUM))).toEqual({
    ada: [0.5, 1, 2, 0, 5 + 3],
    ben: [0.5, 1, 2, 1, 3 + 3 + 1],
    cy: [0, 0, 2, 1, 3 + 1],
  });
});

test('shared work counts for each author, and no work leaves popularity missing', async () => {
  const rows = [
    'ada,export_whiteboard,w',
    'ben,export_whiteboard,w',
    'ben,view_asset,w',
    'cy,View asset,w',
    'cy,like,w',
    'ada,get_like,w',
  ];
  expect(figuresOf(await courseFrom(events('user_id,action,asset_id', rows)))).toEqual({
    ada: [1, 1, 1, 0, 11],
    ben: [1, 1, 1, 0, 10],
    cy: [null, null, 0, 1, 1],
  });
});

test('without asset ids, only the work authored can be counted', async () => {
  const rows = [
    'ada,add_asset',
    'ada,submit_assignment',
    'ben,like',
    'ben,dislike',
    'ben,unheard_of',
  ];
  expect(figuresOf(await courseFrom(events('user_id,action', rows)))).toEqual({
    ada: [null, null, 2, null, 25],
    ben: [null, null, 0, null, 0],
  });
});

test('a post that is also listed as an event counts once', async () => {
  const rows = ['ada,discussion_topic', 'ben,discussion_entry', 'ben,get_discussion_entry_reply'];
  const together = await courseFrom(FORUM, events('user_id,action', rows));
  expect(figuresOf(together)).toEqual(figuresOf(await courseFrom(FORUM)));
});
