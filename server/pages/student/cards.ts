import type { AnswerToMe } from '../../actions/student/glance.ts';
import { reasonInWords } from '../../actions/suggestions/reason-words.ts';
import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { Language } from '../../system/languages.ts';
import type { DateFormats } from '../format/dates.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { richText } from './rich-text.ts';
import type { ShownPart } from './rich-text.ts';

const MOST_FACES = 3;
const MOST_NAMES = 2;

/** Any other kind of reason has the last colour. */
const TONES: Partial<Record<string, number>> = {
  unanswered: 2,
  'open-question': 2,
  'staff-answered': 2,
  unmet: 1,
  goal: 3,
  writing: 3,
};
const OTHER_TONE = 4;

/** How a page puts things to its reader. */
export interface Voice {
  language: Language;
  dates: DateFormats;
  now: Time;
}

export interface StudentCard extends Pick<Card, 'id' | 'url' | 'topicId'> {
  reason: string;
  heading: string;
  /** The prompt that it answers, and when that is due. */
  under: string[];
  excerpt: ShownPart[];
  tone: number;
  action: string;
  faces: PersonView[];
  names: string;
  facts: string[];
}

export interface StudentAnswer extends Pick<AnswerToMe, 'topic' | 'url' | 'state'> {
  person: PersonView;
  excerpt: ShownPart[];
  when: string;
}

/** Student View shows this, as the Test Student gets no suggestions. */
export function exampleCard(language: Language): StudentCard {
  const { say } = language;
  return {
    id: '',
    topicId: '',
    heading: say('example.heading'),
    reason: reasonInWords({ kind: 'unanswered' }, language),
    excerpt: [{ kind: 'words', text: say('example.text') }],
    tone: 2,
    action: '',
    url: null,
    under: [],
    faces: [],
    names: '',
    facts: [],
  };
}

const listFormatOf = memo(({ locale }: Language) => new Intl.ListFormat(locale));

/** "Ana, Bo and 3 others". Each name keeps its own direction. */
export function namesOf(people: { id: Id; name: string }[], language: Language): string {
  const named = people.slice(0, people.length > MOST_FACES ? MOST_NAMES : MOST_FACES);
  const count = people.length - named.length;
  return listFormatOf(language).format([
    ...named.map(({ name }) => `\u2068${name}\u2069`),
    ...(count > 0 ? [language.say('card.others', { count })] : []),
  ]);
}

function ago(at: Time, { language, dates, now }: Voice): string {
  return now - at < MINUTE ? language.say('justNow') : dates.ago(at);
}

export function cardView(card: Card, voice: Voice): StudentCard {
  const { id, topicId, target, reason, url, title, answerBy, people, replies, lastAt, dueAt } =
    card;
  const { language, dates } = voice;
  const { say } = language;
  const isPrompt = target.kind === 'prompt';
  const isNamed = people.some((person) => person.id === card.authorId);
  const heading = isNamed ? say('card.by', { name: answerBy ?? '' }) : say('card.byClassmate');
  const present = (texts: (string | false)[]): string[] => texts.filter((text) => text !== false);
  return {
    id,
    topicId,
    url,
    excerpt: richText(card.excerpt, language),
    reason: reasonInWords(reason, language),
    tone: isPrompt ? 0 : (TONES[reason.kind] ?? OTHER_TONE),
    action: say(isPrompt ? 'action.post' : 'action.reply'),
    heading: answerBy === null ? title : heading,
    under: present([
      answerBy !== null && title,
      dueAt !== null && say('due', { when: dates.due(dueAt) }),
    ]),
    faces: people.slice(0, MOST_FACES).map(personView),
    names: namesOf(people, language),
    facts: present([
      replies > 0 && say('replies', { count: replies }),
      lastAt !== null && ago(lastAt, voice),
    ]),
  };
}

export function answerView(
  { author, excerpt, at, ...rest }: AnswerToMe,
  voice: Voice,
): StudentAnswer {
  return {
    ...rest,
    person: personView(author),
    excerpt: richText(excerpt, voice.language),
    when: ago(at, voice),
  };
}
