// The settings of suggestions. `docs/methods/suggestions.md` explains the method.
import { DAY, HOUR, WEEK } from '../../course/time.ts';

// Candidates, for each student
/**
 * The latest threads; others of the week, since in a big class the latest are a sliver of it; and
 * those that classmates joined next. Where a prompt is due, most places go to threads handed out in turn.
 */
export const CANDIDATES = {
  usual: { latest: 100, ofTheWeek: 30, joinedNext: 50 },
  promptDue: { latest: 50, ofTheWeek: 0, joinedNext: 10 },
};
export const GOAL_TERMS_SEARCHED = 5;
export const CANDIDATES_PER_GOAL_TERM = 4;
/** Handed out in turn, so that every need has students who can meet it. */
export const CANDIDATES_FOR_NEEDS = {
  attention: 4,
  answerer: 6,
  'role model': 3,
  due: 8,
  earlier: 4,
};
/** Bounds the work for a student to whom nearly everything is closed. */
export const MOST_THREADS_SEARCHED = 2000;

// Wording
/** Word frequencies come from at most this many posts, spread over the course. */
export const POSTS_IN_VOCABULARY = 10_000;
export const MOST_TERMS_OF_A_TEXT = 30;
export const POSTS_IN_INTERESTS = 10;
/** The training forums have no goal notes, so this is set against past posts, and not learned. */
export const GOAL_WEIGHT = 2;

// Other features
export const MOST_PARTICIPANTS_FOR_TIES = 30;
/** The logarithm of a usual post's length, which stands in where a source has no text. */
export const USUAL_LOG_LENGTH = 6.5;
export const JOIN_DECAY_TIME = 4 * DAY;
export const MOST_QUIET_DAYS = 30;
export const JOINS_IN_HABITS = 10;
/** What classmates joined next: from how many threads, classmates in each, and steps ahead. */
export const JOINED_NEXT = { threads: 10, classmates: 20, steps: 8 };
export const JOINED_NEXT_DECAY = { thread: 0.7, step: 0.8 };
/** Added to the classmates' total weight, because a few of them say less than many. */
export const JOINED_NEXT_SMOOTHING = 0.3;

// Factorisation
export const LEARNING_RATE = 0.03;
export const NEGATIVES_PER_JOIN = 5;
export const MOST_PARTICIPANTS_FACTORISED = 8;
export const STEPS_PER_JOIN = 5;
export const MOST_STEPS = 100_000;

// Fitting the weights
/** The past is looked at this often, each time for the joins of the week that followed. */
export const EXAMPLE_INTERVAL = 2 * DAY;
export const ADAPTATION = { period: 8 * WEEK, mostExamples: 400 };
/** The shipped weights count for about as much as this many of the course's own joins. */
export const PRIOR_JOINS = 60;
/** In the shipped weights courses count alike, whatever their size, once they have `enough`. */
export const EXAMPLES_PER_COURSE = { enough: 150, most: 1500 };
export const SHRINKAGE = 0.05;
/** Keeps the prior proper for a feature that never varied, such as wording in files with no text. */
export const LEAST_SPREAD = 0.03;

// What is due, active and waiting
export const DUE_SOON = 2 * WEEK;
/** Replies are often owed for some days after the date that Canvas shows. */
export const LATELY_DUE = WEEK;
export const LATELY_OPENED = 2 * WEEK;
export const ACTIVE_PERIOD = 2 * WEEK;
export const LONGEST_WAIT = 3 * WEEK;
export const FEWEST_IN_LIVELY_THREAD = 2;

// Allocation. A card is worth 1 plus its relevance, a probability that is usually near 0.03.
/** Three of a student's cards come from the prompt now due, whatever else is waiting. */
export const DUE_PROMPT_REWARDS = [300, 200, 100];
/** Every waiting post gets one answerer before any gets two. */
export const WAITING_REWARDS = [30, 10];
/** After those, a never-answered student's post earns from the first down to the second. */
export const ATTENTION_REWARDS = { most: 9, least: 5 };
/** How many of a student's cards can be counted on for such posts. */
export const PLACES_FOR_ATTENTION = 2;
export const WAITING_BONUS = { flaggedAuthor: 8, duePrompt: 5 };
/** When threads are few, everyone gets one before anyone gets two. */
export const FIRST_CARD_REWARD = 2;
/** Lifts one card over any difference in relevance. */
export const PREFERRED_CARD_REWARD = 1;
/** For a thread by someone whom the reader has met. Under a prompt it outweighs relevance. */
export const TIE_PENALTY = { prompt: 0.5, open: 0.005 };
/** The most that an answer to a prompt gains when it and its author have drawn few classmates. */
export const OVERLOOKED_BONUS = 0.1;
export const ROLE_MODEL_REWARDS = [0.2];
export const LONG_WAITING_REWARDS = [0.1];
export const UNLIKELY_ANSWERER_PENALTY = 0.1;
export const ROLE_MODEL_ANSWERER_BONUS = 0.01;
/** When a thread is full, it is the students who have gone quiet who get another. */
export const INACTIVE_RELEVANCE_WEIGHT = 0.2;
export const OFFERS_BY_APPEAL = { usual: 20, promptDue: 10 };
/** In a big class, a thread goes to no more students than this, if that leaves cards for all. */
export const LARGEST_USUAL_AUDIENCE = 100;

// Keeping cards from one analysis to the next
/** Cards are kept only within one such period of the clock. */
export const RANKING_PERIOD = 6 * HOUR;
/** In a smaller class, or where fewer would keep theirs, ranking everyone costs little more. */
export const FEWEST_STUDENTS_KEEPING = 200;
export const LEAST_SHARE_KEPT = 0.25;
/** With fewer threads below the audience limit, all for whom a prompt is due are ranked together. */
export const FEWEST_THREADS_WITH_ROOM = 20;

// Cards
export const RELEVANT_COUNT = 10;
export const CARD_COUNT = 5;
export const SPARE_COUNT = 5;
/** A post is close to a text from this cosine on, if they share enough words. */
export const WRITING_MATCH = { cosine: 0.08, words: 2 };
/** An old post is no use, however close. */
export const GOAL_MATCH = { cosine: 0.12, words: 2, oldest: 3 * WEEK };
/** A post's subject is looked for in this many characters from its start. */
export const SUBJECT_REACH = 600;
export const FEWEST_CLASSMATES_COUNTED = 3;
export const EXCERPT_LENGTH = 220;
/** With less room than this before a post's question, the excerpt is the question alone. */
export const SHORTEST_LEAD = 40;
/** A post later than this after a card first showed is not put down to the card. */
export const ATTRIBUTION_PERIOD = WEEK;
