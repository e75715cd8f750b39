import type { FlagKind } from '../../analysis/flags/types.ts';

export const FIRST_NAME = '{first name}';

/** Each is an invitation. None tells the student that they were flagged, or compares them. */
const OPENINGS: Record<FlagKind | 'general', { subject: string; text: string }> = {
  'never-posted': {
    subject: 'We’d like to hear from you',
    text: 'I haven’t seen you in our discussions yet, and I’d really like to hear what you think. It isn’t too late to start, and a few sentences are plenty.\n\nIf something is getting in the way, just reply here and we’ll work it out.',
  },
  'not-started': {
    subject: 'Getting started in our discussions',
    text: 'I haven’t seen you in our discussions yet, and I’d really like to hear what you think. A few sentences are plenty.\n\nIf something is getting in the way, just reply here and we’ll work it out.',
  },
  slipping: {
    subject: 'This week’s discussion',
    text: 'I’m glad that you’ve posted in our discussions, and I’d like to hear more from you. Answering a classmate’s post is a good way in.\n\nIf something has come up, just reply here and we’ll find a way forward.',
  },
  unanswered: {
    subject: 'Thank you for your posts',
    text: 'Thank you for what you’ve been adding to our discussions. Good posts can get lost in a busy thread, so please keep going.\n\nEnding a post with a question, or answering a classmate directly, is often all it takes to start a conversation.',
  },
  'answers-nobody': {
    subject: 'Your classmates would value your view',
    text: 'Thank you for posting in our discussions. I think your classmates would get a lot from hearing what you make of their ideas, too.\n\nCould you pick one post this week and reply to it? A question, or an example of your own, is enough.',
  },
  fading: {
    subject: 'Checking in',
    text: 'I’ve missed your voice in our discussions lately, and wanted to check how things are going.\n\nThere’s no need to catch up on everything: the current discussion is a good place to come back in. If something has come up, just reply here and we’ll find a way forward.',
  },
  'one-tie': {
    subject: 'An idea for this week’s discussion',
    text: 'It’s good to see you in conversation in our discussions. This week, would you try replying to someone you haven’t talked with yet? I think you’d have a lot to offer each other.',
  },
  general: {
    subject: 'Checking in',
    text: 'I wanted to check how the course is going for you. If anything would make it easier to take part, just reply here.',
  },
};

export function firstNameOf(name: string): string {
  return name.trim().split(/\s+/)[0] ?? '';
}

export function wordingFor(
  kind: FlagKind | undefined,
  greeted: string,
  senderName: string,
): { subject: string; body: string } {
  const { subject, text } = OPENINGS[kind ?? 'general'];
  return { subject, body: `Hi ${greeted},\n\n${text}\n\n${senderName}`.trim() };
}
