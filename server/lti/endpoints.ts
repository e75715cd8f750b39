import type { School } from '../store/schools.ts';

export type Endpoints = Pick<School, 'issuer' | 'authorizeUrl' | 'keysUrl'>;

/**
 * Where a Canvas signs its launches. Instructure's schools share one host for each of production,
 * beta and test; a self-hosted Canvas uses its own, under the same issuer unless that was changed.
 */
export function endpointsOf(canvasUrl: string, selfHosted: boolean): Endpoints {
  const stage = /\.(beta\.|test\.)instructure\.com$/.exec(canvasUrl)?.[1] ?? '';
  const origin = selfHosted ? canvasUrl : `https://sso.${stage}canvaslms.com`;
  return {
    issuer: `https://canvas.${stage}instructure.com`,
    authorizeUrl: `${origin}/api/lti/authorize_redirect`,
    keysUrl: `${origin}/api/lti/security/jwks`,
  };
}
