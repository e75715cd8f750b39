import { Command } from 'commander';
import type { Judgement } from '../analysis/goals/judge.ts';
import { encodingOption } from './input.ts';
import { printJson, printTable, warn } from './output.ts';

const EXCERPT_LENGTH = 100;

export const goalsCommand = new Command('goals')
  .description("Judge whether each note states its writer's own goal")
  .argument('<file>', 'a CSV file with a `text` column')
  .addOption(encodingOption())
  .option('--json', 'print JSON instead of a table')
  .action(async (path: string, options: { encoding?: string; json?: boolean }) => {
    const { readNotes } = await import('../files/notes.ts');
    const texts = await readNotes(path, { ...options, warn });
    const { judgeGoal } = await import('../analysis/goals/judge.ts');
    const notes = texts.map((text) => {
      const { sentence, ...judgement } = judgeGoal(text);
      return { ...judgement, sentence: sentence && text.slice(...sentence) };
    });
    if (options.json) {
      printJson({ notes });
      return;
    }
    printTable(
      ['Row', 'Goal', 'Probability', 'Sentence'],
      notes.map((note, row) => [
        row + 1,
        verdictInWords(note),
        note.probability.toFixed(2),
        excerpt(note.sentence ?? texts[row] ?? ''),
      ]),
    );
  });

function verdictInWords({ hasGoal, needsReview, foreign }: Omit<Judgement, 'sentence'>): string {
  if (foreign) return 'not in English';
  return `${needsReview ? 'doubtful ' : ''}${hasGoal ? 'yes' : 'no'}`;
}

function excerpt(text: string): string {
  return text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}...` : text;
}
