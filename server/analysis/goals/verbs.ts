/** Verbs that can open a note with no subject. There the tagger takes many for nouns: "Code every day". */
const BARE_VERBS = new Set(
  `act adopt analyse analyze apply ask attend automate avoid bake balance be beat begin bench bike
  blog book break bring budget catch challenge change climb coach code collaborate come commit
  communicate compete compose conduct connect continue cook craft cut dance debug decide defend
  deliver diagnose direct dive do double draw drink drive eat edit end engage enter exercise
  experiment explain face feel film find fix fly focus follow gain get give go handle have help hike
  hit hold host intern interpret interview invest journal jump keep knit knock land leave level lift
  limit listen live lose major market meditate meet mentor model move negotiate network own paint
  participate pay perform pick pitch plan play present produce program prove pull push put quit race
  read record reduce research retain retire return review revise ride rock sail save see sell serve
  set sew shadow ship shoot show sing sit sketch skate sleep speak spend stand stay step stick stop
  surf swim take talk test think tour track train translate travel try turn tutor type use visit
  volunteer wake walk watch weld work wrap`.split(/\s+/),
);

export function mayBeBareVerb(word: string): boolean {
  return BARE_VERBS.has(word);
}
