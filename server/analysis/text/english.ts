const words = (list: string): string[] => list.trim().split(/\s+/);

/** English function words. The `stopword` package's list of 108 leaves out too many. */
export const FUNCTION_WORDS = words(`
  a about above across after again against all almost along already also although always am among
  an and another any anybody anyone anything are aren't around as at be because been before behind
  being below between beyond both but by can can't cannot could couldn't did didn't do does doesn't
  doing don't done dont down during each either else enough etc even ever every everybody everyone
  everything few for from further had hadn't has hasn't have haven't having he he's hence her here
  here's hers herself him himself his how however i i'd i'll i'm i've if im in instead into is isn't
  it it's its itself just least less let let's many may me might more most much must my myself
  neither never no nor not nothing now of off often on once one ones only onto or other others
  otherwise our ours ourselves out over own per perhaps quite rather same several shall she she's
  should shouldn't since so some somebody someone something sometimes still such than that that's
  the their theirs them themselves then there there's therefore these they they're they've this
  those though through throughout thus to too toward towards under unless until up upon us very via
  was wasn't we we'd we'll we're we've were weren't what what's whatever when where whereas whether
  which while who whom whose why will with within without won't would wouldn't yet you you'd you'll
  you're you've your yours yourself
`);

/** Words that turn up in a post on any subject. */
export const FILLER_WORDS = words(`
  able actually agree anyway ask asked based basically best better bit came case certain certainly
  come comes completely consider definitely different eg especially essentially exactly example fact
  far feel find first following found general generally get gets getting give given glad gives go goes
  going good got great guess hello hey hi ie indeed interesting keep kind know known like likely
  little look looking looks lot lots made make makes making maybe mean means mentioned need needed
  needs new next nice note ok okay particular please point possible pretty probably put really right
  said say saying says second see seem seems seen simple simply sort sure take takes tell thank
  thanks thing things think thinking thought three totally tried try trying two use used uses using
  usually want wanted way ways well yeah yes
`);
