"""The names and phrases with which API documents describe paging.

Names are in lower case, without separators. In each list, the most likely name is first.
"""

import re


def _compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


SIZE_PARAMETERS = """
    perpage pagesize limit maxresults pagelen pagelimit pagelength maxitems maxrecords maxpagesize
    itemsperpage resultsperpage recordsperpage rowsperpage countperpage hitsperpage maxrows
    maxcount maxentries maxkeys maxresultcount batchsize
""".split()
# These names are about paging only if they are numbers, beside a parameter for the position.
WEAK_SIZE_PARAMETERS = "top size count ps take rows max batch per num first length".split()
CURSOR_PARAMETERS = """
    cursor pagetoken nextpagetoken nexttoken continuationtoken continue pagecursor nextpagekey
    nextcursor startcursor paginationtoken marker aftercursor afterkey continuation iterator
    paginationkey paginationcursor nextkey pagekey startkey nextmarker scrollid bookmark skiptoken
    starttoken batchtoken resumetoken nextpage pagemarker searchafter next
""".split()
# The value of these is either a token from the response, or the id of the last row.
AFTER_PARAMETERS = """
    startingafter startafter pageafter after afterid lastid startingafterid startafterid
""".split()
BEFORE_PARAMETERS = "endingbefore endbefore pagebefore before beforeid".split()
OFFSET_PARAMETERS = """
    offset startat skip startindex pageoffset startrow firstresult firstrow startposition
    startrecord startoffset skipcount rowoffset resultoffset pagestart
""".split()
# These names may also be the start of a range, such as a time range.
WEAK_OFFSET_PARAMETERS = "start from first".split()
RANGE_END_PARAMETERS = "end to stop until".split()
PAGE_PARAMETERS = "page pagenumber pagenum pageno pagenr pageindex currentpage".split()
WEAK_PAGE_PARAMETERS = ["p"]
# A list that takes one of these can be paged, although no rule can be derived from the name.
HINT_PARAMETERS = "sinceid maxid minid untilid fromid startid around range".split()

NEXT_CURSOR_FIELDS = """
    nextcursor nextpagetoken nexttoken nextpagekey nextpagecursor nextcontinuationtoken nextmarker
    nextkey cursornext endcursor aftercursor nextafter nextstartingafter lastevaluatedkey
""".split()
NEXT_LINK_FIELDS = """
    nextlink odatanextlink nexturl nexturi nextpageurl nextpageuri nextpagelink nextpagepath
    nexthref nextpath nextrecordsurl nextpagehref
""".split()
# These can contain a cursor, a URL or a number.
NEXT_FIELDS = ["next", "nextpage"]
NEXT_OFFSET_FIELDS = "nextpagestart nextoffset nextstart nextskip nextstartindex".split()
TOTAL_FIELDS = """
    filteredtotalcount total totalcount totalresults totalitems totalelements totalrecords
    totalentries totalsize totalrows totalrowcount totalresultcount totalitemcount totalhits
    numfound
""".split()
TOTAL_HEADERS = "xtotalcount xtotal totalcount".split()
PAGE_COUNT_FIELDS = "totalpages pages lastpage numpages".split()
IS_LAST_FIELDS = "islast islastpage lastpage last done".split()
HAS_MORE_FIELDS = """
    hasmore more hasnextpage hasnext hasmoreitems hasmoreresults moreresults istruncated
""".split()
ROW_ID_FIELDS = "id uuid gid uid sid key".split()
METADATA_CONTAINERS = frozenset(
    """
    meta metadata links pagination paging pageinfo page pages responsemetadata cursor cursors next
    nextpage pagemeta pager resultinfo paginationinfo info additionaldata
    """.split()
)
# The response fields that describe a list, as opposed to containing data.
METADATA_FIELDS = METADATA_CONTAINERS.union(
    SIZE_PARAMETERS,
    WEAK_SIZE_PARAMETERS,
    CURSOR_PARAMETERS,
    OFFSET_PARAMETERS,
    WEAK_OFFSET_PARAMETERS,
    PAGE_PARAMETERS,
    NEXT_CURSOR_FIELDS,
    NEXT_LINK_FIELDS,
    TOTAL_FIELDS,
    PAGE_COUNT_FIELDS,
    IS_LAST_FIELDS,
    HAS_MORE_FIELDS,
    "pagecount after apiversion expand kind object ok previous prev self success".split(),
)

_ROWS = r"(rows?|items?|results?|records?|entr(y|ies)|objects?|elements?)"
SIZE_PATTERN = _compile_pattern(
    rf"\b(page|batch) size|size of (the|a|each) (page|batch)|\bper (page|batch)\b|"
    rf"(number of|how many) {_ROWS}\b.{{0,20}}\b(return|fetch|retriev|in (a|each|the|one) )"
)
OFFSET_PATTERN = _compile_pattern(
    rf"(number of|how many) \w+ to (skip|ignore)|\bskip (this many|the first)|"
    rf"(index|position|offset|number) of the first {_ROWS}|"
    rf"first {_ROWS} to (return|fetch|retrieve)|{_ROWS} (number |index )?to start (at|from)|"
    rf"(starting|start) (row|index|offset)\b|paging offset|pagination offset"
)
PAGE_PATTERN = _compile_pattern(
    r"\bpage (number|index)|(number|index) of the page\b|\bwhich page\b|(many|number of) pages"
)
TOKEN_PATTERN = _compile_pattern(
    r"\b(token|cursor|opaque)\b|(previous|prior|last|earlier) (\w+ )?(response|call|request|page)"
    r"|returned (by|from|in)\b|\bpagination links?\b"
)
CURSOR_PATTERN = _compile_pattern(
    r"\b(pag(e|ing|ination)|continuation) (token|cursor|key)|\bcursor\b|\bnext page\b"
)
BACKWARD_PATTERN = _compile_pattern(r"prev|before|back|sync|^end")
PAGING_PATTERN = _compile_pattern(r"\bpag(es?|ed|ing|inat\w+)\b|\bcursor\b|\boffset\b|\bbatch\b")
QUANTITY_PATTERN = _compile_pattern(
    rf"\b({_ROWS}|how many|limit|max\w*|start\w*|first|skip|pag\w+|batch|chunk|window|position)\b"
)
ID_PATTERN = _compile_pattern(r"\b(id|identifier)\b|_id\b")
TIME_PATTERN = _compile_pattern(r"\b(date|time|timestamp|datetime|epoch|iso.?8601|created)\b")
URL_PATTERN = _compile_pattern(r"link|ur[il]\b|href|https?:|\?\w+=")
LINK_HEADER_PATTERN = _compile_pattern(r"\blink\W{0,3}(response |http )?header|rfc.?(5988|8288)")
EXCLUSIVE_PATTERN = _compile_pattern(r"(omit|without) (all|any) other (query )?param")
ZERO_BASED_PATTERN = _compile_pattern(
    r"\b(0|zero)[- ](based|indexed|relative)|(from|at|with|page is|index:?) \W?(0|zero)\b|\(0\.\."
)
ONE_BASED_PATTERN = _compile_pattern(
    r"\b(1|one)[- ](based|indexed|relative)|(start\w*|begin\w*) (from|at|with) \W?(1|one)\b"
    r"|first \w+ is \W?1\b"
)
