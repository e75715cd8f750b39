export const GROUPINGS = ['coded', 'raw', 'none'] as const;

/** Which activities share a sentence: those of one kind, those of one name, or all. */
export type Grouping = (typeof GROUPINGS)[number];

export interface SkipGramSetting {
  /** The numbers in a vector. */
  size: number;
  /** The neighbours on each side of a token. */
  window: number;
}

export interface EmbeddingSetting extends SkipGramSetting {
  grouping: Grouping;
}

/** The setting that did best in the paper. */
export const PAPER_SETTING: EmbeddingSetting = { size: 8, window: 20, grouping: 'coded' };
