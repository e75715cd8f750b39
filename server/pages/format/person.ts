import { sum } from 'd3-array';
import type { Id } from '../../course/record.ts';

/** What `parts/person` and `parts/avatar` draw. */
export interface PersonView {
  id: Id;
  name: string;
  initials: string;
  /** Picks the avatar's colour. It means nothing. */
  tone: number;
  href: string;
}

const TONES = 5;

export function profilePath(studentId: Id): string {
  return `/students/${encodeURIComponent(studentId)}`;
}

export function personView({ id, name }: { id: Id; name: string }): PersonView {
  const firstLetters = name.match(/(?<=^|\s)\p{L}/gu) ?? ['?'];
  const initials = firstLetters.filter((_, index) => [0, firstLetters.length - 1].includes(index));
  return {
    id,
    name,
    initials: initials.join('').toUpperCase(),
    tone: sum(Buffer.from(id)) % TONES,
    href: profilePath(id),
  };
}
