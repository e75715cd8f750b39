import type { Activity } from '../../course/activities.ts';
import type { Grouping } from './settings.ts';

/**
 * SuiteC's activities and clickstream events by kind. The paper names only the first of its 15
 * groups, so the others are Kith's own.
 */
const CODED_GROUPS = {
  'whiteboard composing': [
    'add_whiteboard_element',
    'update_whiteboard_element',
    'delete_whiteboard_element',
    'select_whiteboard_elements',
    'change_whiteboard_layer_order',
    'whiteboard_copy',
    'whiteboard_paste',
    'zoom_whiteboard',
    'open_asset_from_whiteboard',
    'whiteboard_add_asset',
    'remix_whiteboard',
  ],
  'whiteboard setup': ['create_whiteboard', 'edit_whiteboard_settings'],
  'whiteboard visiting': ['open_whiteboard', 'deep_link_whiteboard'],
  'whiteboard browsing': ['list_whiteboards'],
  'whiteboard chat': [
    'create_whiteboard_chat_message',
    'get_whiteboard_chat_messages',
    'whiteboard_chat',
  ],
  'whiteboard publishing': ['export_whiteboard', 'export_whiteboard_as_image'],
  'asset creating': [
    'add_asset',
    'edit_asset',
    'edit_page',
    'discussion_topic',
    'discussion_entry',
  ],
  'asset viewing': ['view_asset', 'deep_link_asset'],
  'asset browsing': ['list_assets', 'search_assets', 'deep_link_asset_library_search'],
  commenting: ['asset_comment', 'edit_asset_comment', 'delete_asset_comment'],
  reacting: ['like', 'dislike', 'unlike_asset', 'pin_asset', 'repin_asset'],
  leaderboard: [
    'get_engagement_index',
    'search_engagement_index',
    'sort_engagement_index',
    'get_points_configuration',
  ],
  'score sharing': ['update_engagement_index_share'],
  bookmarklet: ['install_bookmarklet', 'install_bookmarklet_instructions'],
  launching: ['launch_asset_library', 'launch_whiteboards', 'launch_engagement_index'],
};

const GROUP_BY_ACTION = new Map(
  Object.entries(CODED_GROUPS).flatMap(([group, actions]) => actions.map((name) => [name, group])),
);

/** An action that no coded group lists is a group of its own. */
export function groupOf({ action, isReply }: Activity, grouping: Grouping): string {
  if (grouping === 'none') return '';
  if (grouping === 'raw') return action;
  return isReply ? 'commenting' : (GROUP_BY_ACTION.get(action) ?? action);
}
