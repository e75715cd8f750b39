import type { CourseFacts, Id } from '../course/record.ts';
import { courseCollection } from './owned.ts';

export const ROSTERS_COLLECTION = 'rosters';

/** Whom each course's blobs mention, so that finding one student need not open every course. */
const Rosters = courseCollection<{ courseKey: string; schoolId: string; personIds: Id[] }>(
  ROSTERS_COLLECTION,
  { schoolId: String, personIds: [String] },
  [[{ schoolId: 1, personIds: 1 }]],
);

function mentionedIds({ people, posts, events }: CourseFacts): Set<Id> {
  return new Set([
    ...people.map(({ id }) => id),
    ...posts.flatMap(({ authorId }) => authorId ?? []),
    ...events.map(({ actorId }) => actorId),
  ]);
}

/** Only ever adds, and runs before the facts are published, so no published person is unlisted. */
export async function addToRoster(
  schoolId: string,
  courseKey: string,
  facts: CourseFacts,
): Promise<void> {
  await Rosters.updateOne(
    { courseKey },
    [
      {
        $set: {
          schoolId: { $literal: schoolId },
          personIds: {
            $setUnion: [{ $ifNull: ['$personIds', []] }, { $literal: [...mentionedIds(facts)] }],
          },
        },
      },
    ],
    { upsert: true, updatePipeline: true },
  );
}

export function courseKeysWith(schoolId: string, personId: Id): Promise<string[]> {
  return Rosters.distinct('courseKey', { schoolId, personIds: personId });
}

export async function removeFromRoster(courseKey: string, personIds: Id[]): Promise<void> {
  await Rosters.updateOne({ courseKey }, { $pullAll: { personIds } });
}
