import { required } from '../world/world.ts';
import type { Chance } from './chance.ts';
import type { SampleStudent } from './stage.ts';
import phrases from './text/phrases.json' with { type: 'json' };
import themes from './text/themes.json' with { type: 'json' };

export type Theme = (typeof themes)[number];
type Angle = Theme['angles'][number];

/** The item at `index`, starting over at the end of the list. */
export function inTurn<T>(items: readonly T[], index: number): T {
  return required(items[index % items.length], 'item to take');
}

/** The lists' lengths share no factor, so that some 5,000 names come before one repeats. */
export function nameOf(index: number): string {
  return `${inTurn(phrases.givenNames, index)} ${inTurn(phrases.familyNames, index)}`;
}

export function themeOf(index: number): Theme {
  const theme = inTurn(themes, index);
  return index < themes.length ? theme : { ...theme, title: `${theme.title} (revisited)` };
}

export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_match, key: string) => values[key] ?? '');
}

export function givenName({ name }: SampleStudent): string {
  return name.split(' ')[0] ?? name;
}

/** A sentence that was dealt twice is written once. */
function paragraph(...sentences: (string | false)[]): string {
  return [...new Set(sentences)].filter(Boolean).join(' ');
}

export function writePost(chance: Chance, { place }: SampleStudent, angle: Angle): string {
  const say = (templates: string[]): string =>
    fill(chance.deal(templates), { place, subject: angle.subject });
  const seen = chance.deal(angle.seen);
  const opening = chance.happens(0.3)
    ? paragraph(say(phrases.settings), seen)
    : paragraph(seen, say(chance.pick([phrases.leads, phrases.asides])));
  const view = paragraph(
    say(phrases.bridges),
    chance.deal(angle.claims),
    chance.happens(0.4) && chance.deal(angle.claims),
    chance.happens(0.4) && angle.question,
  );
  return `${opening}\n\n${view}`;
}

export function writeReply(
  chance: Chance,
  from: SampleStudent,
  to: SampleStudent,
  angle: Angle,
): string {
  const values = { name: givenName(to), place: from.place, subject: angle.subject };
  return paragraph(
    fill(chance.deal(phrases.greetings), values),
    chance.deal(angle.replies),
    chance.happens(0.25) && chance.deal(angle.claims),
    chance.deal(phrases.closings),
  );
}

export function writeIntroduction(
  chance: Chance,
  student: SampleStudent,
  withGoal: boolean,
): string {
  return paragraph(
    fill(chance.deal(phrases.hellos), { name: givenName(student), place: student.place }),
    chance.deal(phrases.backgrounds),
    withGoal && chance.deal(phrases.goals),
    chance.deal(phrases.hobbies),
    chance.happens(0.6) && chance.deal(phrases.signOffs),
  );
}
