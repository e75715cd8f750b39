import type { counted } from '../format/labels.ts';
import type { PathsView } from './view.ts';

export interface PathsLocals extends PathsView {
  counted: typeof counted;
}
