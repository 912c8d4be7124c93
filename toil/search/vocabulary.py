"""English word lists for parsing search queries. None is specific to a vendor."""


def _parse_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _parse_groups(text: str) -> list[list[str]]:
    return [group.split() for group in text.split(",")]


def _parse_mapping(text: str) -> dict[str, str]:
    pairs = (entry.split("=") for entry in text.split(","))
    return {" ".join(key.split()): " ".join(value.split()) for key, value in pairs}


# Terms that queries and APIs write as either one word or two.
COMPOUNDS = _parse_mapping("""
    pull request=pr, merge request=pr, pullrequest=pr, work item=workitem, data source=datasource,
    data view=dataview, config map=configmap, web hook=webhook, blog post=blogpost
""")

# Stemming would confuse these with other words, such as "setting" with "set".
UNSTEMMED_WORDS = _parse_word_set("setting state finding")

# Other spellings of each group's first word.
SPELLING_VARIANTS = _parse_groups("""
    acknowledge ack, admin administrator, alias aliases, analysis analyse analyze analyses,
    approve approval, app application, artifact artefact, auth authentication authenticate,
    blogpost blog, build built, certificate cert, child children, color colour,
    config configuration configure, database db, delete deletion, dependency dep, directory dir,
    doc document, env environment, fail failure broke broken, favorite favourite, health healthy,
    image img, index indices, info information, invite invitation, issue ticket, license licence,
    message msg, me my mine myself, namespace ns, notify notification,
    org organization organisation, parameter param, permission perm, person people, pr mr pull,
    remind reminder, repo repository, run ran, send sent, service svc, spend spent,
    status statuses, stat statistic, subscribe subscription, use using, variable var,
    verify verification, vuln vulnerability vulnerable, waive waiver, webhook hook,
    write wrote written
""")

# Each word of a group matches every other.
SYNONYMS = _parse_groups("""
    alert alarm, attach upload, backup snapshot, bulk batch, cancel stop abort, close resolve,
    comment note, complete finish done, config setting preference, copy clone duplicate,
    count total, create add new, delete remove, dependency package library, diff compare,
    disable deactivate, download export, enable activate, folder directory, gist snippet,
    history changelog revision, issue workitem, label tag, member collaborator, member membership,
    move transfer, mute silence snooze, pause suspend, permission privilege access,
    protect restrict, reaction emoji, release version, rerun retry rebuild, restart reboot,
    restore undelete recover, resume unpause, runner agent, run build pipeline, search find query,
    sprint iteration, start trigger dispatch launch, star favorite, stat metric, team group,
    test check, token credential, unwatch unsubscribe unfollow, update edit change modify set,
    usage consumption, user person account, validate verify lint, vuln cve advisory,
    watch subscribe follow
""")

# A group's first word matches the others, but they do not match it.
RELATED_WORDS = _parse_groups("""
    abandon close, accept merge approve, activity event history, adjust update, agent node,
    allow permission, alter update, amend update, analysis scan, append add update, approve review,
    article page, assignee assign, assign update, audit history, avatar image, backlog issue,
    ban block, block ban, bookmark favorite, bug issue, build job, bump update, capacity quota,
    change diff, chart dashboard, ci run pipeline check, clear delete, close update, code file,
    colleague user, connector integration, console log, container pod, content file,
    contributor member, conversation comment, correct update, cost billing usage, crash error,
    cron schedule, deactivate suspend, deadline due, decline close update, defect issue,
    deploy run, design file, destroy delete, developer user, discard delete, discussion comment,
    disk storage, dismiss update resolve, documentation page, doc page, doc wiki,
    down fail incident problem, draft create, drop delete, duration time, emoji award,
    engineer user, epic issue, erase delete, error fail, estimate time, evict delete,
    exception error, execute start run, exploit vuln, extension plugin, feedback comment review,
    file content, finding result issue, fix remediation, flaky fail test, flaw vuln,
    follower follow watch, generate create, give add assign, grant add permission, graph dashboard,
    green status check, grep search, halt cancel, hand assign, health status, hour time,
    icon avatar, identity user, incident problem, increase update scale, insert create,
    integration plugin, invite add member, job run, key token, kill cancel delete, land merge,
    lgtm approve, library component, logged log, logo avatar, machine host node, maintainer member,
    make create, mark update set, member user, message comment, me self current auth, mirror sync,
    modify diff, mute disable, notify alert, notify send, outage incident problem, output log,
    owner user, package component, panel dashboard, pass status check, pause disable,
    picture image, pipeline job, pipeline workflow, plugin extension app, post create comment,
    profile user, progress status, project repo, provision create, prune delete,
    publish create release, purge delete, push create, put add move, quota limit, raise create,
    react reaction award, readme file, reassign assign update, record create, redeploy restart,
    red fail, register create, reject review decline, relaunch restart, reload refresh,
    remark comment, remind task, rename update, reopen update, replace update, replica scale,
    reply comment, repo project, rerun start, respond comment, result status, resume enable,
    retitle update, reviewer review, revoke delete, rewrite update, right permission,
    role permission, rollback revert restore, runbook page, run job, save create update,
    save download, say comment, scan analysis, schedule cron, screenshot image attachment,
    secret variable, security vuln, send create, server host node, silence disable, size stat,
    slow latency performance, source file, spend billing, squash merge, staff user member,
    star stargazer, state status, story issue, submit create, subscriber subscribe watch,
    succeed status fail, success status fail, sync mirror, tail log, task issue workitem,
    teammate user member, tell comment, terminate cancel delete, thread comment, timeline history,
    todo task, touch change, traceback trace, trash delete, trend history, undo revert,
    upgrade update, upvote vote, variable secret, version history, vote like,
    watcher watch subscribe, weakness vuln, whoami me self current auth user, who user, wiki page,
    wipe delete, workflow run, write create
""")

# The replacement for each phrase in a query. An empty replacement removes the phrase.
PHRASES = _parse_mapping("""
    how do i=, how can i=, how to=, how do you=, how do we=, can you=, could you=, can i=,
    i want to=, i need to=, i would like to=, i d like to=, help me=, let s=, for me=,
    show me=show, give me=show, tell me=show, get me=get, find me=find, i need=show, i want=show,
    look up=find, look for=find, look at=show, pull up=show, bring up=show, find out=what,
    who am i=what whoami, logged in=whoami, signed in=whoami, current user=whoami,
    how many=what count, number of=count, how much=what, how long=what time, set up=create,
    spin up=create, kick off=start, turn on=enable, switch on=enable, turn off=disable,
    switch off=disable, shut down=stop, get rid of=delete, clean up=delete, take off=remove,
    roll back=rollback, re run=rerun, run again=rerun, re open=reopen, sign off=approve,
    sign in=login, log in=login, to do=todo, check off=complete, tick off=complete,
    hand over=assign, went wrong=fail, go wrong=fail, thumbs up=reaction, open a=create a,
    open an=create a, open new=create, file a=create a, file an=create a, cut a=create a,
    log a=create a, report a=create a, leave a=add a, start a new=create a, run the=execute the,
    run a=execute a, run an=execute an, remind me=create reminder, going off=firing, at once=bulk,
    in one go=bulk, right now=, on call=oncall, e mail=email, back up=backup, user story=story
""")

STOP_WORDS = _parse_word_set("""
    a an the this that these those it its is are was were be been being am do does did has have had
    of in on at to for from by with into onto as and or but if so than then there here i we you he
    she they them us our your his her their s t d ll m re ve please can could would should will may
    might must not no any some all every each just also still yet now currently about up out what
    which where when whose whom how whether want need via per one something anything someone
    somebody anyone everything thing too very again got given specific particular certain existing
    available another inside within under over
""")

ARTICLES = _parse_word_set("a an the this that my our these those all some it")
# These filter the requested resource, and rarely name it.
FILTER_WORDS = _parse_word_set("""
    me my mine who last latest recent recently newest next first current today yesterday tomorrow
    week month day hour minute ago old many main top
""")
# The words after these usually name a container, such as a project.
PREPOSITIONS = _parse_word_set("in on at for from of to with into under by")
# The words after these are the user's free text.
QUOTE_MARKERS = _parse_word_set(
    "about called named titled saying mentioning mention mentions containing regarding"
)

QUESTION_WORDS = _parse_word_set(
    "what which who whose where when why how is are was were did does do has have any"
)
# These indicate a read, and say nothing about the resource.
GENERIC_READ_VERBS = _parse_word_set("""
    get list show view see read display fetch print describe inspect browse retrieve summarise
    summarize grab obtain enumerate
""")
READ_VERBS = GENERIC_READ_VERBS | _parse_word_set(
    "find search check count download compare explain query lookup tail grep export diff"
)
# These two sets indicate an effect anywhere in a query. Other verbs do so only as its first word.
STRONG_WRITE_VERBS = _parse_word_set("create add update edit modify rename")
DELETE_VERBS = _parse_word_set("delete remove revoke destroy erase purge")
UNDO_VERBS = _parse_word_set("""
    clear drop kill cancel stop terminate discard trash unassign unstar unwatch unfollow unlink
    unsubscribe unlock unpin unblock unprotect uninstall detach disconnect leave
""")
WRITE_VERBS = _parse_word_set("""
    set save new make post submit raise publish write register generate invite grant give change
    close reopen resolve assign reassign move transfer merge approve reject decline comment reply
    respond start trigger launch rerun retry rebuild restart abort scale enable disable mute unmute
    silence snooze acknowledge ack escalate upload attach copy clone duplicate fork star watch
    follow subscribe lock archive unarchive restore mark complete finish link pin pause resume
    protect put send revert rebase reindex dismiss waive postpone reschedule install bump increase
""")
VERBS = READ_VERBS | STRONG_WRITE_VERBS | DELETE_VERBS | UNDO_VERBS | WRITE_VERBS
