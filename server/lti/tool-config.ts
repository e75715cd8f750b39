import { readFileSync } from 'node:fs';
import type { Config } from '../system/config.ts';

interface PlacementConfig {
  placement: string;
  message_type: string;
  text: string;
  default?: string;
  visibility?: string;
  selection_width?: number;
  selection_height?: number;
}

/** A Canvas developer key's JSON. */
export interface ToolConfig {
  title: string;
  description: string;
  oidc_initiation_url: string;
  target_link_uri: string;
  public_jwk_url: string;
  scopes: string[];
  custom_fields: Record<string, string>;
  extensions: [
    {
      domain: string;
      tool_id: string;
      privacy_level: string;
      settings: { icon_url: string; placements: PlacementConfig[] };
    },
  ];
}

const template = readFileSync(new URL('../../lti-config.json', import.meta.url), 'utf8');

/** `lti-config.json` with this installation's address and one school's id filled in. */
export function toolConfig({ url }: Config, schoolId: string): ToolConfig {
  const filled = template
    .replaceAll('"kith.example.edu"', JSON.stringify(new URL(url).host))
    .replaceAll('https://kith.example.edu', url)
    .replaceAll('SCHOOL_ID', schoolId);
  return JSON.parse(filled) as ToolConfig;
}

export function launchUrl({ url }: Config): string {
  return `${url}/lti/launch`;
}

export function toolConfigUrl({ url }: Config, schoolId: string): string {
  return `${url}/lti/${schoolId}/config.json`;
}
