// The work that commands spread over cores. Each task loads only the code that it needs.
import type { Judgement } from '../analysis/goals/judge.ts';
import type { Experiment, Trial } from '../analysis/report/trials.ts';

export async function judgeNotes(texts: string[]): Promise<Judgement[]> {
  const { judgeGoal } = await import('../analysis/goals/judge.ts');
  return texts.map((text) => judgeGoal(text));
}

export async function runExperiment(experiment: Experiment): Promise<Trial[]> {
  const { trialsOf } = await import('../analysis/report/trials.ts');
  return trialsOf(experiment);
}
