import type { StudentSummary } from '../../analysis/score.ts';

export interface StudentMeasure {
  label: string;
  /** Null when there is nothing to measure. */
  valueOf: (summary: StudentSummary) => number | null;
}

/** The four sociality measures. Assets authored take in posts, which have one count of their own. */
export const SOCIALITY_MEASURES: StudentMeasure[] = [
  {
    label: 'Other work shared',
    valueOf: ({ sociality, participation }) =>
      Math.max(0, sociality.assetsAuthored - participation.posts),
  },
  {
    label: 'Classmates’ work responded to',
    valueOf: ({ sociality }) => sociality.peerAssetsVisited,
  },
  {
    label: 'Attention received in all',
    valueOf: ({ sociality }) => sociality.totalAssetPopularity,
  },
  {
    label: 'Attention for a typical piece',
    valueOf: ({ sociality }) => sociality.medianAssetPopularity,
  },
];
