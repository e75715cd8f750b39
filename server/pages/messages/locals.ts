import type { Delivery } from '../../store/entered/messages.ts';
import type { LabelledFlag } from '../follow-ups/state.ts';
import type { FollowUpView } from '../follow-ups/view.ts';
import type { Badge } from '../format/labels.ts';
import type { PersonView } from '../format/person.ts';
import type { LONGEST, MessageDraft } from './draft.ts';
import type { linksFor } from './letters.ts';

interface RecipientView {
  person: PersonView;
  flags: LabelledFlag[];
  followUp: FollowUpView | null;
}

export interface MessageForm extends Omit<MessageDraft, 'parts'> {
  parts: { subject: string; body: string; recipients: RecipientView[] }[];
  granted: boolean;
  links: NonNullable<ReturnType<Awaited<ReturnType<typeof linksFor>>['get']>>;
  many: boolean;
  messages: string;
  longest: typeof LONGEST;
  placeholder: string;
}

export interface MessageLocals {
  form: MessageForm | null;
  results: { person: PersonView; badge: Badge; why: Delivery['why'] }[];
  pollPath: string | null;
  fault: string | null;
  kept: MessageDraft | null;
  /** Some deliveries are unknown, and the text is still there to send again by choice. */
  mayReopen: boolean;
}
