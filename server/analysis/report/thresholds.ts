// The settings of the study report's predictors.

export const FOLDS = 4;
/** Just enough to pick the smallest solution when there are more inputs than students. */
export const RIDGE_PENALTY = 1e-6;

// The neural network
/** A multiple of 8. */
export const HIDDEN_UNITS = 8;
export const BATCH_SIZE = 32;
export const LEARNING_RATE = 0.01;
export const MEAN_DECAY = 0.9;
export const SQUARE_DECAY = 0.999;
export const VALIDATION_SHARE = 0.2;
export const STEPS_PER_CHECK = 10;
export const MOST_CHECKS = 80;
/** Training stops after this many checks without a gain on the validation rows. */
export const PATIENCE = 8;
