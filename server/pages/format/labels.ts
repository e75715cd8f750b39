import type { FlagKind } from '../../analysis/flags/types.ts';
import type { Person } from '../../course/record.ts';
import { isWithin } from '../../course/staff-scope.ts';
import type { DeliveryStatus } from '../../store/entered/messages.ts';
import type { Staff } from '../scope/staff.ts';

export const FLAG_LABELS: Record<FlagKind, string> = {
  'never-posted': 'Never posted',
  unanswered: 'Nobody answers',
  'answers-nobody': 'Answers nobody',
  fading: 'Fading',
  'not-started': 'Not started',
  slipping: 'Slipping',
  'one-tie': 'Relies on one classmate',
};

/** The class that gives a kind of flag its colour. */
export function flagTone(kind: FlagKind): string {
  return `flag-${kind}`;
}

export interface Badge {
  label: string;
  tone: 'info' | 'success' | 'warning' | 'error' | '';
}

export const DELIVERY_BADGES: Record<DeliveryStatus, Badge> = {
  waiting: { label: 'Waiting', tone: '' },
  sending: { label: 'Sending', tone: 'info' },
  sent: { label: 'Sent', tone: 'success' },
  failed: { label: 'Failed', tone: 'error' },
  unknown: { label: 'Unknown', tone: 'warning' },
};

/** The student's sections, as far as the reader may know them. */
export function sectionNames({ course, sectionLimit }: Staff, { sectionIds }: Person): string[] {
  return course.sections
    .filter(({ id }) => sectionIds.includes(id) && isWithin(sectionLimit, id))
    .map(({ name }) => name);
}

const alphabet = new Intl.Collator('en', { numeric: true });

export function byName(a: { name: string }, b: { name: string }): number {
  return alphabet.compare(a.name, b.name);
}

export function clip(text: string, length: number): string {
  const characters = Array.from(text);
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}
