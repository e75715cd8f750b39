import type { NoteVerdict } from './types.ts';

export type Judgement = Omit<NoteVerdict, 'noteId'>;

const STOCK_PHRASE =
  /[^.!?\n]{0,200}\b(?:my goal|i (?:want|hope|plan|aim|would like) to)\b[^.!?\n]*/i;

/** Whether a text states its writer's own goal, and in which sentence. */
export function judgeGoal(text: string): Judgement {
  const match = STOCK_PHRASE.exec(text);
  const sentence: Judgement['sentence'] = match && [match.index, match.index + match[0].length];
  return { hasGoal: !!match, probability: match ? 1 : 0, needsReview: false, sentence };
}
