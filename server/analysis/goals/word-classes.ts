/**
 * Groups of lemmas that play the same part in a statement of a goal. The model learns a weight for
 * each group and pattern of groups, so that a word it has seen twice borrows from its fellows.
 */
const GROUPS = {
  WANT: 'want wish desire',
  HOPE: 'hope hopefully ideally expect',
  LIKE: 'like love prefer enjoy',
  PLAN: 'plan intend aspire strive determine commit resolve pledge vow promise decide seek endeavor shoot',
  GOAL: `goal aim objective target ambition aspiration intention intent dream mission resolution
    priority purpose motivation expectation milestone outcome success endgame challenge focus reason`,
  NEED: 'need must',
  TRY: 'try attempt',
  EAGER: 'eager keen excite excited ready motivated interested interest curious forward',
  ENROL: 'enrol enroll join sign register choose pick attend participate retake select',
  REQUIRE: `require requirement prerequisite mandatory compulsory obligatory elective credit fulfill
    fulfil satisfy recommendation`,
  BECAUSE: 'because since',
  GROW: `learn improve master develop gain acquire strengthen deepen broaden expand enhance sharpen
    refresh brush grow hone polish boost upskill overcome conquer practise practice study memorize
    memorise relearn familiarize refine cultivate widen upgrade advance progress retrain equip
    enrich solidify tackle increase`,
  ACHIEVE: `become finish complete pass graduate earn achieve obtain land reach qualify succeed ace
    nail accomplish attain pursue publish launch transfer specialize specialise maintain survive
    score win switch transition raise secure crush beat excel thrive`,
  KNOW: 'understand know figure discover explore grasp comprehend identify',
  MAKE: `build create design write make start open run lead teach apply implement integrate produce
    draft incorporate establish organize organise manage contribute prepare bring`,
  SAY: `say thank add point mention ask note share echo clarify apologize apologise emphasize
    emphasise stress highlight introduce welcome respond reply comment suggest recommend report
    request congratulate hear tell admit argue agree disagree confirm remind acknowledge express
    answer discuss address offer invite warn quote check post send email update edit assume`,
  SOLVE: `compute calculate prove derive plot convert simulate solve measure estimate multiply divide
    install upload download click print sort encode represent construct decompose define consider
    verify delete remove replace reset log buy`,
  SKILL: `skill knowledge understanding confidence ability proficiency fluency expertise competence
    foundation grounding basic fundamental insight strategy technique habit mastery experience tool
    literacy vocabulary`,
  ABLE: 'able confident comfortable fluent proficient competent better well capable familiar effective stronger',
  CAREER: `career job degree certificate certification diploma license licence promotion internship
    phd doctorate bachelor masters mba gpa grade scholarship business profession portfolio
    qualification credential cert ged msw bsn rn cpa residency apprenticeship honors position role thesis dissertation badge distinction college university`,
  ROLE: `teacher nurse doctor engineer developer programmer scientist analyst manager leader writer
    lawyer designer therapist counselor accountant researcher professor pilot vet chef artist
    architect pharmacist educator entrepreneur specialist technician officer practitioner coach
    electrician paramedic therapist dentist midwife hygienist dietitian surgeon physician psychologist
    attorney journalist librarian principal mechanic welder firefighter translator veterinarian`,
  COURSE: 'course class mooc program programme semester term module training workshop',
  WORK: 'assignment lab quiz exam homework essay lecture reading project exercise midterm final deadline lesson',
  SOMEDAY: 'someday eventually ultimately future finally',
  PERIOD: 'year month week day summer spring fall autumn winter hour minute morning night evening',
  MONTH:
    'january february march april june july august september october november december christmas',
  SOON: 'today tonight tomorrow weekend later soon monday tuesday wednesday thursday friday saturday sunday',
  REGULAR: 'every each daily weekly per twice consistently regularly',
  BEFORE:
    'ago originally once last yesterday previously formerly initially child kid young teenager',
  KIN: `son daughter wife husband brother sister mother father mom mum dad parent friend boss partner
    cousin roommate coworker advisor niece nephew aunt uncle colleague classmate student pupil author people patient client`,
  THIRD: 'he she they his her their him them',
  YOU: 'you your yours yourself everyone everybody anyone anybody someone somebody',
  NOT: 'not no never nothing none',
  SUPPOSE: 'if suppose whether imagine unless',
  GREET: 'hi hello hey greeting thanks sorry please dear luck congrats cheer',
  TECHNICAL: `equation function matrix variable operator value error file output input formula
    theorem proof result example link page button code column parameter bit state circuit algorithm
    gate node vector coefficient integer probability operation notation definition constant sum
    temperature device`,
};

export type WordClass = keyof typeof GROUPS;

export const WORD_CLASSES: ReadonlyMap<string, WordClass> = new Map(
  Object.entries(GROUPS).flatMap(([name, lemmas]) =>
    lemmas.split(/\s+/).map((lemma) => [lemma, name as WordClass] as const),
  ),
);
