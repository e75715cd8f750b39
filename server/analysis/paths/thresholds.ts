// The settings of the learning paths. `docs/methods/paths.md` explains the method.

// Vocabulary
/** A word that fewer students use says nothing of the course, and could give one of them away. */
export const FEWEST_WRITERS = 3;
export const LEAST_SHARE_ON_TOPIC = 1 / 3;
export const LARGEST_VOCABULARY = 20_000;
/** Keeps one prolific student from claiming a state of their own. */
export const MOST_WORDS_A_WEEK = 300;

// Size of the model
export const MOST_STATES = 10;
/** Under either, nothing is learned. */
export const LEAST_TEXT = { weeks: 20, words: 300 };
export const WORDS_PER_TOPIC = 150;
/** Past either, the model is fitted to a random sample of students, and the rest are decoded. */
export const MOST_FITTED = { weeks: 15_000, words: 800_000 };

// Sampling
export const WARM_UP_SWEEPS = 150;
/** Under the model's own beta a word hardly ever tries a new topic, so the warm-up eases into it. */
export const WARM_UP_BETA = 0.1;
export const COOLING_SWEEPS = 50;
export const STATE_STARTS = 12;
export const STATE_SWEEPS = 15;
export const FINAL_SWEEPS = 50;

// Descriptions
export const TOP_WORDS = 10;
export const TOP_DISCUSSIONS = 2;
export const WORDS_IN_A_NAME = 3;
/** A week with fewer words than this says more by what kind of writing it holds. */
export const FEWEST_WORDS_TO_NAME = 4;
/** Repeats within a week count up to this often: enough to show a subject, not to outvote others. */
export const MOST_USES_A_WEEK = 4;
