import { Command } from 'commander';
import type { Judgement } from '../analysis/goals/judge.ts';
import { encodingOption } from './input.ts';
import { printJson, printTable, warn } from './output.ts';
import { mapOnCores } from './threads.ts';

const EXCERPT_LENGTH = 100;
/** With fewer, a thread would take longer to warm up than it saves. */
const CHARACTERS_PER_THREAD = 2_000_000;
const BATCHES = 100;

export const goalsCommand = new Command('goals')
  .description("Judge whether each note states its writer's own goal")
  .argument('<file>', 'a CSV file with a `text` column')
  .addOption(encodingOption())
  .option('--json', 'print JSON instead of a table')
  .action(async (path: string, options: { encoding?: string; json?: boolean }) => {
    const { readNotes } = await import('../files/notes.ts');
    const texts = await readNotes(path, { ...options, warn });
    const notes = (await judgeOnCores(texts)).map(({ sentence, ...judgement }, row) => ({
      ...judgement,
      sentence: sentence && texts[row]?.slice(...sentence),
    }));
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

async function judgeOnCores(texts: string[]): Promise<Judgement[]> {
  const size = Math.ceil(texts.length / BATCHES);
  const batches = Array.from({ length: BATCHES }, (_, i) => texts.slice(i * size, (i + 1) * size));
  const worth = texts.reduce((total, { length }) => total + length, 0) / CHARACTERS_PER_THREAD;
  return (await mapOnCores('judgeNotes', batches, worth)).flat();
}

function verdictInWords({ hasGoal, needsReview, foreign }: Omit<Judgement, 'sentence'>): string {
  if (foreign) return 'not in English';
  return `${needsReview ? 'doubtful ' : ''}${hasGoal ? 'yes' : 'no'}`;
}

function excerpt(text: string): string {
  return text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}...` : text;
}
