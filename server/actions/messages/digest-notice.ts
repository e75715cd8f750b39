import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';

/** What staff and the admin are told of a digest that did not all go out. */
export function digestNotice(
  { digestFaults }: StoredCourse,
  now: Time,
): { text: string; isFault: boolean } | null {
  if (!digestFaults || now - digestFaults.at > WEEK) return null;
  const { unknown, unsent, why } = digestFaults;
  const letters = (count: number): string => (count === 1 ? 'One letter' : `${count} letters`);
  const sentences = [
    unknown > 0 &&
      `${letters(unknown)} of the last weekly digest may not have arrived, and will not be sent again.`,
    unsent > 0 &&
      `${letters(unsent)}${unknown > 0 ? '' : ' of the last weekly digest'} ${unsent === 1 ? 'has' : 'have'} not been sent. ${why} While digests are on, Kith tries again until Wednesday morning of that week.`,
  ];
  return { text: sentences.filter(Boolean).join(' '), isFault: unsent > 0 };
}
