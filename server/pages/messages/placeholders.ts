import type { Progress } from '../../course/progress.ts';
import type { Person } from '../../course/record.ts';
import { datesFor } from '../format/dates.ts';
import { clip } from '../format/labels.ts';
import type { Staff } from '../scope/staff.ts';
import { greetingNameOf } from './greeting.ts';

export const FIRST_NAME = '{first name}';
export const LINKS = '{links}';

export const PLACEHOLDERS = {
  [FIRST_NAME]: 'what to call them',
  '{full name}': 'their name in Canvas',
  '{course}': 'the course’s name',
  '{discussion}': 'the discussion’s title',
  '{discussion link}': 'its address',
  '{due}': 'their own due date for what they owe next',
  '{replies required}': 'how many replies it asks for',
  '{replies made}': 'how many they have written',
  [LINKS]: 'their suggested discussions. With none, its paragraph is left out',
};

/** Null where there is nothing true to say. */
export type PlaceholderValues = Record<keyof typeof PLACEHOLDERS, string | null>;

const TITLE_LENGTH = 120;
/** Words in braces. A set such as {1, 2} or {x} is text. */
const BRACED = /\{+\s*\p{L}[\p{L}\p{N} _.'’-]{1,30}\}+/gu;
/** The likeliest other ways of writing one, and a brace left off. */
const MISWRITTEN = /[[<{(%$]+(first|full)[ _]?name[\]>)%]*|(first|full)[ _]?name\}/i;

/** `progress` is theirs in the discussion that the message is about. */
export function valuesFor(
  { course, stored, now }: Staff,
  { name }: Person,
  progress: Progress | undefined,
): PlaceholderValues {
  // The sender's own zone may not be the students'.
  const { timeZone } = course.calendar;
  const step = progress?.owes && progress[progress.owes === 'replies' ? 'replies' : 'firstPost'];
  return {
    [FIRST_NAME]: greetingNameOf(name),
    '{full name}': name,
    '{course}': stored.name,
    '{discussion}': progress ? clip(progress.discussion.title, TITLE_LENGTH) : null,
    // Canvas sends a group's members on from the root to their own copy.
    '{discussion link}': progress?.discussion.root.url ?? null,
    '{due}': step?.dueAt ? datesFor(timeZone, timeZone, now).deadline(step.dueAt) : null,
    '{replies required}': progress ? String(progress.replies.required) : null,
    '{replies made}': progress ? String(progress.replies.count) : null,
    [LINKS]: '',
  };
}

function isPlaceholder(braced: string): braced is keyof PlaceholderValues {
  return braced in PLACEHOLDERS;
}

function valueOf(braced: string, values: PlaceholderValues): string | null | undefined {
  const name = braced.toLowerCase();
  return isPlaceholder(name) ? values[name] : undefined;
}

export function unknownPlaceholderIn(text: string): string | undefined {
  return (
    text.match(BRACED)?.find((braced) => !isPlaceholder(braced.toLowerCase())) ??
    MISWRITTEN.exec(text.replace(BRACED, ''))?.[0]
  );
}

export function unfilledPlaceholderIn(text: string, values: PlaceholderValues): string | undefined {
  return text.match(BRACED)?.find((braced) => valueOf(braced, values) === null);
}

export function hasLinks(text: string): boolean {
  return text.toLowerCase().includes(LINKS);
}

/** Takes out the paragraph that brings in the links, unless that is the whole message. */
export function withoutLinks(text: string): string {
  return (
    text
      .split('\n\n')
      .filter((paragraph) => !hasLinks(paragraph))
      .join('\n\n') || text
  );
}

/** In one pass, so that braces in a name or a title stay text. */
export function fill(text: string, values: PlaceholderValues): string {
  return text.replace(BRACED, (braced) => valueOf(braced, values) ?? braced);
}

/** Makes a text that was written to one student fit any. */
export function withoutName(text: string, { name }: Person): string {
  const replace = (within: string, word: string, placeholder: string): string => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return word
      ? within.replace(new RegExp(`(?<![\\p{L}{])${literal}(?![\\p{L}}])`, 'gu'), placeholder)
      : within;
  };
  const called = greetingNameOf(name);
  const general = name === called ? text : replace(text, name, '{full name}');
  return name.includes(called) ? replace(general, called, FIRST_NAME) : general;
}
