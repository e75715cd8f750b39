import type { FlagKind } from '../../analysis/flags/types.ts';

export const FLAG_LABELS: Record<FlagKind, string> = {
  'never-posted': 'Never posted',
  unanswered: 'Nobody answers',
  'answers-nobody': 'Answers nobody',
  fading: 'Fading',
  'one-tie': 'Relies on one classmate',
};

/** "1 student", "1,200 students" */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}
