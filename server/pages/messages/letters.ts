import { linkTitleOf } from '../../actions/messages/send.ts';
import type { Letter } from '../../actions/messages/send.ts';
import { currentCards } from '../../actions/suggestions/current-cards.ts';
import type { Id } from '../../course/record.ts';
import type { Staff } from '../scope/staff.ts';
import type { MessageDraft } from './draft.ts';
import { FIRST_NAME, firstNameOf } from './wording.ts';

const LINKS = 2;

/** The discussions that each recipient's message would link. */
export async function linksFor(
  staff: Staff,
  { parts }: MessageDraft,
): Promise<Map<Id, { title: string; url: string }[]>> {
  const { stored, scope, now } = staff;
  const ids = parts.flatMap(({ recipients }) => recipients.map(({ id }) => id));
  const cards = await currentCards(stored, ids, now);
  const linksOf = (id: Id): { title: string; url: string }[] =>
    (cards.get(id) ?? []).flatMap((card) => {
      const { target, url, authorId } = card;
      // The sender reads the message too, so it must stay within their sections.
      const mayRead = target.kind === 'prompt' || scope.mayView(authorId);
      if (url === null || !mayRead) return [];
      return { title: linkTitleOf(card), url };
    });
  return new Map(ids.map((id) => [id, linksOf(id).slice(0, LINKS)]));
}

export async function lettersFor(staff: Staff, draft: MessageDraft): Promise<Letter[]> {
  const links = draft.withLinks ? await linksFor(staff, draft) : null;
  return draft.parts.flatMap(({ recipients, subject, body }) =>
    recipients.map(({ id, name }) => {
      const fill = (text: string): string => text.split(FIRST_NAME).join(firstNameOf(name));
      const offers = links?.get(id)?.map(({ title, url }) => `${title}\n${url}`) ?? [];
      const postscript =
        offers.length > 0 ? ['P.S. You might enjoy joining in here:', ...offers] : [];
      return {
        recipientId: id,
        subject: fill(subject),
        body: [fill(body), ...postscript].join('\n\n'),
      };
    }),
  );
}
