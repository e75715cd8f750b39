import type { SetupStep } from '../../lti/launch-error.ts';
import type { Relaunch } from '../../lti/unverified.ts';
import type { School } from '../../store/schools.ts';
import type { Session } from '../../store/sessions.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { ASSETS } from './assets.ts';

/** What every template is given. Before a launch is verified, there is no visitor. */
export interface SharedLocals {
  school: School | null;
  session: Session | null;
  stored: StoredCourse | null;
  path: string;
  /** The same page of Canvas on the host where the reader is logged in. A school may have several. */
  canvasLink: (url: string) => string;
}

export interface DocumentLocals {
  title: string;
  lang: string;
  content: string;
  url: string;
  /** Only on the first page after a launch, which hands it to the browser. */
  token: string | undefined;
  assets: typeof ASSETS;
}

export interface FailureLocals {
  message: string;
  steps: SetupStep[];
  status: number;
  /** Offered inside Canvas's frame. In a window of its own, Kith's cookie is not a third party's. */
  relaunch: Relaunch | null;
}

/** What `relay.js` does with Canvas's storage before it sends the form. */
export interface CanvasStorage {
  frame: string;
  origins: string[];
  key: string;
  /** Left there at the login. Without it, the page takes the proof out again. */
  proof?: string;
}

export interface RelayLocals {
  method: string;
  action: string;
  fields: [string, string][];
  storage: CanvasStorage | undefined;
}
