// The settings of the goal classifier. `docs/methods/goals.md` explains the method.
/** About 3,000 words. A longer note is judged by its start, and goes to staff if that has no goal. */
export const LONGEST_JUDGED_TEXT = 20_000;
/** Between these, a note goes to staff for review. */
export const DOUBTFUL_PROBABILITY = { from: 0.25, to: 0.7 };
/** In a longer sentence each word counts for less, or chance words would add up to a goal. */
export const FULL_WEIGHT_TOKENS = 10;
export const MOST_WORDS_TO_COMPLEMENT = 7;
export const MOST_WORDS_IN_AIM = 24;
export const MOST_WORDS_IN_HEADING = 7;
/** A longer one may state a goal by itself. */
export const MOST_WORDS_IN_LEAD_IN = 14;

// The comparisons on the Goals page.
export const FEWEST_WEEKS_COMPARED = 3;
export const FEWEST_PAIRS_COMPARED = 20;
/** Favouring is called only this many standard errors away from chance. */
export const FAVOURING_ERRORS = 2;
