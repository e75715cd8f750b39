import Sequencer from '@jest/test-sequencer';

const isSlow = ({ path }) => /[\\/](browser|jobs)[\\/][^\\/]+$/.test(path);

/** With no timings from an earlier run, jest goes by size, and would end on a short, slow file. */
export default class SlowFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}
