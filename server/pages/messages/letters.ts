import type { Letter } from '../../actions/messages/send.ts';
import { loadDetails, summaryOf } from '../../actions/published/load.ts';
import { currentCards } from '../../actions/suggestions/current-cards.ts';
import { lastPartnerBy } from '../../analysis/flags/outcomes.ts';
import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import type { Id } from '../../course/record.ts';
import { SECOND } from '../../course/time.ts';
import type { Staff } from '../scope/staff.ts';
import { faultInWording, recipientsOf } from './draft.ts';
import type { MessageDraft } from './draft.ts';
import { loadOwing } from './owing.ts';
import {
  fill,
  hasLinks,
  LINKS,
  unfilledPlaceholderIn,
  valuesFor,
  withoutLinks,
} from './placeholders.ts';
import { reminderIn } from './reminders.ts';

const MOST_LINKS = 2;
/** Longer than a student's page waits: a message cannot be reloaded once sent. */
const CANVAS_PATIENCE = 20 * SECOND;

/** A title and an address each, with no word of English between them. */
export type SuggestedLinks = Map<Id, string[]>;

export interface FilledLetter extends Letter {
  /** Why it cannot be sent as it stands. */
  fault: string | null;
}

/** The discussions that each recipient's message would link. A reminder links only its own. */
export async function linksFor(staff: Staff, draft: MessageDraft): Promise<SuggestedLinks> {
  if (reminderIn(draft.key)) return new Map();
  const { stored, scope, summaries, now } = staff;
  const ids = recipientsOf(draft).map(({ id }) => id);
  const relyingIds = ids.filter((id) =>
    summaryOf(summaries, id).flags.some(({ kind }) => kind === 'one-tie'),
  );
  const [cards, exchanges] = await Promise.all([
    currentCards({ ...staff, patience: CANVAS_PATIENCE }, ids),
    loadDetails(stored, relyingIds, ['given', 'received']),
  ]);
  const linksOf = (id: Id): string[] => {
    const own = exchanges.get(id);
    // The sender reads the message too, so it must stay within their sections.
    return linksAmong(cards.get(id) ?? [], scope.mayView, own && lastPartnerBy(own, now));
  };
  return new Map(ids.map((id) => [id, linksOf(id)]));
}

/** `usualId` is the one classmate on whom the student relies, whose post would be no help. */
export function linksAmong(
  cards: Card[],
  mayView: (id: Id | null) => boolean,
  usualId: Id | null | undefined,
): string[] {
  return cards
    .filter(
      ({ target, authorId }) =>
        target.kind === 'prompt' || (mayView(authorId) && authorId !== usualId),
    )
    .flatMap(({ title, answerBy, url }) =>
      url === null ? [] : `${title}${answerBy === null ? '' : ` (${answerBy})`}\n${url}`,
    )
    .slice(0, MOST_LINKS);
}

/** What each recipient would get. */
export async function lettersFor(
  staff: Staff,
  draft: MessageDraft,
  known?: SuggestedLinks,
): Promise<FilledLetter[]> {
  const [links, owing] = await Promise.all([
    draft.withLinks ? (known ?? linksFor(staff, draft)) : null,
    loadOwing(staff, draft.key),
  ]);
  return draft.parts.flatMap(({ recipients, subject, body }) => {
    const fault = faultInWording({ subject, body });
    const linked = hasLinks(body) ? body : `${body}\n\n${LINKS}`;
    return recipients.map((student) => {
      const own = links?.get(student.id) ?? [];
      const values = valuesFor(staff, student, owing.get(student.id));
      const unfilled = unfilledPlaceholderIn(`${subject}\n${body}`, values);
      return {
        recipientId: student.id,
        subject: fill(subject, values),
        body: fill(own.length > 0 ? linked : withoutLinks(body), {
          ...values,
          [LINKS]: own.join('\n\n'),
        }),
        fault:
          fault ??
          (unfilled
            ? `Kith has no ${unfilled} for ${student.name}, who may owe nothing now. Take that part out first.`
            : null),
      };
    });
  });
}
