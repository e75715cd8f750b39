import type { School } from '../store/schools.ts';
import type { DeepLinkRequest } from '../store/sessions.ts';
import type { Config } from '../system/config.ts';
import { providerFor } from './provider.ts';
import { launchUrl } from './tool-config.ts';

export interface Embed {
  title: string;
  /** In pixels, until the page reports its own. */
  height: number;
  /** Canvas keeps it with the link, through course copies too, and sends it at each launch. */
  discussion: string | null;
}

/** The form that returns an editor to Canvas: with Kith embedded, or, given null, with nothing. */
export async function deepLinkResponse(
  config: Config,
  school: School,
  request: DeepLinkRequest,
  embed: Embed | null,
): Promise<{ url: string; fields: Record<string, string> }> {
  const url = launchUrl(config);
  const item = embed && {
    type: 'ltiResourceLink',
    title: embed.title,
    url,
    ...(embed.discussion !== null && { custom: { discussion: embed.discussion } }),
    iframe: { src: url, width: 800, height: embed.height },
  };
  const launch = {
    iss: school.issuer,
    clientId: school.clientId,
    deploymentId: request.deploymentId,
    platformContext: {
      deepLinkingSettings: { accept_types: request.acceptTypes, data: request.data },
    },
  };
  const { DeepLinking } = providerFor(config, school);
  const JWT = await DeepLinking.createDeepLinkingMessage(launch, item ? [item] : []);
  return { url: request.returnUrl, fields: { JWT } };
}
