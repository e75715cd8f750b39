// Each draft is an invitation. None tells a student that they were flagged, or compares them, and
// each says only what is true of everyone in its situation.
import type { FlagKind } from '../../analysis/flags/types.ts';
import type { Owed, Progress } from '../../course/progress.ts';
import type { Wording } from '../../store/entered/wordings.ts';
import { FIRST_NAME, LINKS } from './placeholders.ts';

type Repeat = 'still-silent' | 'again' | 'once-more';

export type Situation = FlagKind | Repeat | Owed | 'general';

const OFFER = 'If something is getting in the way, just reply here and we’ll work it out.';
const THANKS = `If you have just done it, thank you. ${OFFER}`;

/** `whom` finishes "my wording for…". What the discussion asks goes between `text` and `close`. */
export const SITUATIONS: Record<
  Situation,
  { whom: string; subject: string; text: string; close: string }
> = {
  'never-posted': {
    whom: 'students who have never posted',
    subject: 'We’d like to hear from you',
    text: 'I haven’t seen you in our discussions yet, and I’d really like to hear what you think.',
    close: OFFER,
  },
  'not-started': {
    whom: 'students who have not started',
    subject: 'Getting started in our discussions',
    text: 'Our discussions are under way, and I haven’t seen a post from you yet. I’d really like to hear what you think.',
    close: OFFER,
  },
  fading: {
    whom: 'students who are fading',
    subject: 'Checking in',
    text: 'I’ve missed your voice in our discussions lately, and wanted to check how things are going.',
    close: 'If something has come up, just reply here and we’ll find a way forward.',
  },
  slipping: {
    whom: 'students who are slipping',
    subject: 'I’d like to hear more from you',
    text: 'I’m glad that you’ve posted in our discussions, and I’d like to hear more from you.',
    close: OFFER,
  },
  unanswered: {
    whom: 'students whom nobody answers',
    subject: 'Thank you for your posts',
    text: 'Thank you for what you’ve been adding to our discussions, and for replying to your classmates. Good posts can get lost among the rest, so please keep going.',
    close: 'If there’s a point that you’d like to talk through, just reply here.',
  },
  'answers-nobody': {
    whom: 'students who answer nobody',
    subject: 'Your classmates would value your view',
    text: 'Thank you for posting in our discussions. I think your classmates would get a lot from hearing what you make of their ideas, too.',
    close:
      'Could you reply to them this week? A question, or an example of your own, is a good way in.',
  },
  'one-tie': {
    whom: 'students who rely on one classmate',
    subject: 'An idea for your next reply',
    text: 'It’s good to see you in conversation in our discussions.',
    close:
      'Next time, would you try replying to someone you haven’t talked with lately? I think you’d have a lot to offer each other.',
  },
  general: {
    whom: 'students with no flag',
    subject: 'Checking in',
    text: 'I wanted to check how the course is going for you.',
    close: 'If anything would make it easier to take part, just reply here.',
  },
  'still-silent': {
    whom: 'a second contact with a silent student',
    subject: 'Could we talk?',
    text: 'We’ve reached out before, and I haven’t seen a post from you lately. I’d like to help, whatever the reason.',
    close:
      'Could you send me a line, even just to say how you are? We can also find a time to talk.',
  },
  again: {
    whom: 'a second contact',
    subject: 'Following up',
    text: 'We’ve reached out before, and I wanted to follow up. How have the discussions been for you since?',
    close: 'Tell me what would help, or suggest a time to talk.',
  },
  'once-more': {
    whom: 'a third contact',
    subject: 'What would help?',
    text: 'You’ve heard from us a few times now, so I’ll keep this short.',
    close:
      'What one thing would make this course work better for you? A few words in reply are plenty.',
  },
  'first-post': {
    whom: 'reminders of a first post',
    subject: 'Your first post in {discussion}',
    text: 'I don’t see your first post yet, and the discussion is still open.',
    close: THANKS,
  },
  replies: {
    whom: 'reminders of replies',
    subject: 'Your replies in {discussion}',
    text: 'Thank you for your post.',
    close: THANKS,
  },
};

export function isSituation(name: string): name is Situation {
  return Object.hasOwn(SITUATIONS, name);
}

export interface StudentCase {
  flagKinds: FlagKind[];
  /** How often they have answered a classmate. */
  given: number;
  /** How often staff have contacted them before. */
  contacts: number;
}

const SILENT: FlagKind[] = ['never-posted', 'not-started', 'fading'];

export function situationOf({ flagKinds, given, contacts }: StudentCase): Situation {
  const [kind = 'general'] = flagKinds;
  if (contacts % 2 === 1)
    return flagKinds.some((one) => SILENT.includes(one)) ? 'still-silent' : 'again';
  if (contacts > 0) return 'once-more';
  // Answering others is the way to be answered, and is advice only for those who do not.
  const answersNobody = given === 0 || flagKinds.includes('answers-nobody');
  return kind === 'unanswered' && answersNobody ? 'answers-nobody' : kind;
}

function askOf({ owes, replies, firstPost }: Progress): string {
  const some = `{replies required} ${replies.required === 1 ? 'reply' : 'replies'} to classmates`;
  const due = (owes === 'replies' ? replies : firstPost).dueAt === null ? '' : ' (due {due})';
  const asked =
    owes === 'replies'
      ? `${some}${due}, and I count {replies made} from you so far`
      : `a first post${due}${replies.required > 0 ? ` and ${some}` : ''}`;
  return `“{discussion}” asks for ${asked}.`;
}

/** `owing` is their progress in a discussion where they owe something, and can still post. */
export function kithWording(
  situation: Situation,
  owing: Progress | undefined,
  senderName: string,
): Wording {
  const { subject, text, close } = SITUATIONS[situation];
  const isReminder = situation === 'first-post' || situation === 'replies';
  // A word of thanks, or to someone with no flag, is no place to ask for work.
  const asks = owing && situation !== 'unanswered' && situation !== 'general';
  const paragraphs = [
    `Hi ${FIRST_NAME},`,
    asks ? `${text} ${askOf(owing)}` : text,
    isReminder && owing?.discussion.root.url ? '{discussion link}' : '',
    close,
    senderName,
    isReminder ? '' : `P.S. You might enjoy joining in here:\n${LINKS}`,
  ];
  return { subject, body: paragraphs.filter((paragraph) => paragraph !== '').join('\n\n') };
}
