import DeepLinking from 'ltijs/dist/Provider/Services/DeepLinking.js';
import type { School } from '../store/schools.ts';
import { unseal } from '../store/secrets.ts';
import type { DeepLinkRequest } from '../store/sessions.ts';
import type { Config } from '../system/config.ts';
import { launchUrl } from './tool-config.ts';

export interface Embed {
  title: string;
  /** In pixels, until the page reports its own. */
  height: number;
}

/** The form that returns an editor to Canvas: with Kith embedded, or, given null, with nothing. */
export async function deepLinkResponse(
  config: Config,
  school: School,
  request: DeepLinkRequest,
  embed: Embed | null,
): Promise<{ url: string; fields: Record<string, string> }> {
  const service = new DeepLinking(() => ({
    platformActive: () => true,
    platformClientId: () => school.clientId,
    platformKid: () => school.signingKey.id,
    platformPrivateKey: () => unseal(config, school.signingKey.privateKey),
  }));
  const url = launchUrl(config);
  const item = embed && {
    type: 'ltiResourceLink',
    title: embed.title,
    url,
    iframe: { src: url, width: 800, height: embed.height },
  };
  const launch = {
    iss: school.issuer,
    deploymentId: request.deploymentId,
    platformContext: {
      deepLinkingSettings: { accept_types: request.acceptTypes, data: request.data },
    },
  };
  const JWT = await service.createDeepLinkingMessage(launch, item ? [item] : []);
  return { url: request.returnUrl, fields: { JWT } };
}
