import { reasonInWords } from '../../actions/suggestions/reason-words.ts';
import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import { readable } from '../../course/text-parts.ts';
import { MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { DateFormats } from '../format/dates.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';

const MOST_FACES = 3;
const MOST_NAMES = 2;

export interface StudentCard extends Pick<Card, 'id' | 'excerpt' | 'url'> {
  reason: string;
  heading: string;
  /** The prompt that it answers. */
  under: string | null;
  due: string | null;
  tone: number;
  action: string;
  faces: PersonView[];
  names: string[];
  unnamed: number;
  facts: string[];
}

/** Student View shows this, as the Test Student gets no suggestions. */
export const EXAMPLE_CARD: StudentCard = {
  id: '',
  heading: 'An example of a card',
  reason: 'Nobody has answered this yet',
  excerpt:
    'Each student gets up to five of these, with the start of a classmate’s post, who is in the conversation and a link to it.',
  tone: 2,
  action: 'Read and reply',
  url: '',
  under: null,
  due: null,
  faces: [],
  names: [],
  unnamed: 0,
  facts: [],
};

export function cardView(card: Card, dates: DateFormats, now: Time): StudentCard {
  const { id, excerpt, reason, url, title, answerBy, people, replies, lastAt, dueAt } = card;
  const named = people.length > MOST_FACES ? MOST_NAMES : MOST_FACES;
  const facts = [
    replies > 0 && `${replies} ${replies === 1 ? 'reply' : 'replies'}`,
    lastAt !== null && (now - lastAt < MINUTE ? 'just now' : dates.ago(lastAt)),
  ];
  return {
    id,
    excerpt: readable(excerpt),
    reason: reasonInWords(reason),
    url,
    tone: 0,
    action: card.target.kind === 'prompt' ? 'Write your post' : 'Read and reply',
    heading: answerBy === null ? title : `${answerBy}’s post`,
    under: answerBy === null ? null : title,
    due: dueAt === null ? null : dates.moment(dueAt),
    faces: people.slice(0, MOST_FACES).map(personView),
    names: people.slice(0, named).map(({ name }) => name),
    unnamed: Math.max(0, people.length - named),
    facts: facts.filter((fact) => fact !== false),
  };
}
