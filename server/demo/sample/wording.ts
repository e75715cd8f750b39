import { required } from '../world/world.ts';
import type { Chance } from './chance.ts';
import type { Student } from './stage.ts';
import phrases from './text/phrases.json' with { type: 'json' };
import themes from './text/themes.json' with { type: 'json' };

export type Theme = (typeof themes)[number];
export type Angle = Theme['angles'][number];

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
  return index < themes.length ? theme : { ...theme, title: `Another look: ${theme.title}` };
}

export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_match, key: string) => values[key] ?? '');
}

export function givenName({ name }: Student): string {
  return name.split(' ')[0] ?? name;
}

const paragraph = (...sentences: (string | false)[]): string => sentences.filter(Boolean).join(' ');

export function writePost(chance: Chance, { place }: Student, angle: Angle): string {
  const say = (templates: string[]): string =>
    fill(chance.pick(templates), { place, subject: angle.subject });
  const [seen = '', alsoSeen = ''] = chance.shuffled(angle.seen);
  const [claim = '', alsoClaim = ''] = chance.shuffled(angle.claims);
  const opening = chance.pick([
    paragraph(say(phrases.settings), seen),
    paragraph(say(phrases.leads), seen),
    paragraph(seen, say(phrases.leads)),
    paragraph(seen, say(phrases.asides)),
    paragraph(say(phrases.settings), say(phrases.leads), seen),
  ]);
  return [
    paragraph(opening, chance.happens(0.25) && alsoSeen),
    paragraph(
      say(phrases.bridges),
      claim,
      chance.happens(0.3) && alsoClaim,
      chance.happens(0.55) && angle.question,
    ),
  ].join('\n\n');
}

export function writeReply(chance: Chance, from: Student, to: Student, angle: Angle): string {
  const values = { name: givenName(to), place: from.place, subject: angle.subject };
  return paragraph(
    fill(chance.pick(phrases.greetings), values),
    chance.pick(angle.replies),
    chance.happens(0.25) && chance.pick(angle.claims),
    chance.pick(phrases.closings),
  );
}

export function writeIntroduction(chance: Chance, student: Student, withGoal: boolean): string {
  return paragraph(
    fill(chance.pick(phrases.hellos), { name: givenName(student), place: student.place }),
    chance.pick(phrases.backgrounds),
    withGoal && chance.pick(phrases.goals),
    chance.pick(phrases.hobbies),
    chance.happens(0.6) && chance.pick(phrases.signOffs),
  );
}
