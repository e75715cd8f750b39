// The settings of training. `docs/methods/embedding.md` explains the method.

// Adam
export const START_SPREAD = 0.03;
/** For vectors of 8 numbers. Longer ones take smaller steps, to move their products as far. */
export const LEARNING_RATE = 0.2;
export const WEIGHT_DECAY = 1;
/** As a share of the mean mass. It keeps Adam from moving rarely seen students at full speed. */
export const DAMPING = 0.03;
export const MEAN_DECAY = 0.8;
export const SQUARE_DECAY = 0.95;

/** Of the logarithm of a student's activity, beside a timing of unit length. */
export const AMOUNT_WEIGHT = 0.12;

// Softmax in blocks
export const LARGEST_EXACT_CLASS = 128;
export const SMALLEST_BLOCK = 64;
export const PRODUCTS_PER_TOKEN = 4;

// A student works at some time of the week if it holds this share of their active hours, on so many days.
export const LEAST_WORKING_SHARE = 0.6;
export const FEWEST_WORKING_DAYS = 5;
