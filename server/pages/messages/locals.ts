import type { Delivery } from '../../store/entered/messages.ts';
import type { Wording } from '../../store/entered/wordings.ts';
import type { LabelledFlag } from '../follow-ups/state.ts';
import type { FollowUpView } from '../follow-ups/view.ts';
import type { Badge } from '../format/labels.ts';
import type { PersonView } from '../format/person.ts';
import type { LONGEST, MessageDraft } from './draft.ts';
import type { FilledLetter } from './letters.ts';
import type { Situation } from './wording.ts';

interface RecipientView {
  person: PersonView;
  flags: LabelledFlag[];
  followUp: FollowUpView | null;
  /** The post of theirs that nobody has answered. */
  replyUrl: string | null;
}

interface PartView extends Wording {
  recipients: RecipientView[];
  situation: Situation;
  whom: string;
  hasOwnWording: boolean;
}

export interface MessageForm extends Omit<MessageDraft, 'parts'> {
  parts: PartView[];
  granted: boolean;
  offersLinks: boolean;
  /** Canvas has yet to confirm them, so `preview` lacks them. */
  awaitsLinks: boolean;
  preview: FilledLetter | null;
  /** There may be more to remind than go at once. */
  isCut: boolean;
  many: boolean;
  messages: string;
  longest: typeof LONGEST;
  placeholders: [string, string][];
}

export interface MessageLocals {
  form: MessageForm | null;
  /** Those who do not have it for certain. */
  results: { person: PersonView; badge: Badge; why: Delivery['why'] }[];
  progress: string;
  pollPath: string | null;
  fault: string | null;
  kept: MessageDraft | null;
  wording: string;
  /** Some deliveries are unknown, and the text is still there to send again by choice. */
  mayReopen: boolean;
}
