"""Parses and builds the browser URLs of pages, without sending requests."""

import base64
import re
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qsl, unquote, unquote_plus, urlsplit

from toil.extension import InvalidInputError, ToilError

ID_PATTERN = r"[0-9]{1,19}"

_ID_IN_PATH = (
    r"(?:/spaces/[^/]+)?/(?:pages|blog|folder|history)"
    rf"(?:/edit(?:-v2)?|/\d{{4}}/\d\d/\d\d)?/({ID_PATTERN})(?:/.*)?"
)
_SHORT_LINK = r"/x/([^/]+)"
_HOMEPAGE = r"/(?:spaces|display)/([^/]+)(?:/overview)?"
_TITLE_IN_PATH = r"/display/([^/]+)/([^/]+)"


class TitleReference(NamedTuple):
    """A page identified by `space` and `title`. Without a title, it is the space's homepage."""

    space: str
    title: str | None = None


def is_gateway_url(url: str) -> bool:
    """Return whether `url` points to Confluence on Atlassian's API gateway."""
    return urlsplit(url).path.startswith("/ex/confluence/")


def get_cloud_base_url(site_url: str) -> str:
    """Return the base URL of Confluence, ending in /wiki, on the Cloud site of `site_url`."""
    url = urlsplit(site_url)
    return f"{url.scheme}://{url.netloc}{url.path.rstrip('/').partition('/wiki')[0]}/wiki"


def build_cloud_url(path: str, site: str, response_url: str | None) -> str | None:
    """Return the browser URL for `path` on `site`.

    A browser cannot use the gateway, so if `site` is the gateway, the host comes from
    `response_url`, a link in the response.
    """
    browser_url = response_url if is_gateway_url(site) else site
    return get_cloud_base_url(browser_url) + path if browser_url else None


def parse_page_url(page_url: str, base_url: str) -> str | TitleReference:
    """Return the page id or title reference in `page_url`, which must be under `base_url`."""
    url = _split_relative_url(page_url, base_url)
    path = url.path.rstrip("/")
    query = dict(parse_qsl(url.query))
    if match := re.fullmatch(_ID_IN_PATH, path):
        return match[1]
    for name in ("pageId", "homepageId", "draftId"):
        if re.fullmatch(ID_PATTERN, query.get(name, "")):
            return query[name]
    if match := re.fullmatch(_SHORT_LINK, path):
        return _decode_short_link(match[1], page_url)
    if path == "/pages/tinyurl.action":
        return _decode_short_link(query.get("urlIdentifier", ""), page_url)
    if path == "/pages/viewpage.action" and query.keys() >= {"spaceKey", "title"}:
        return TitleReference(query["spaceKey"], query["title"])
    if match := re.fullmatch(_HOMEPAGE, path):
        return TitleReference(unquote(match[1]))
    if match := re.fullmatch(_TITLE_IN_PATH, path):
        return TitleReference(unquote(match[1]), unquote_plus(match[2]))
    raise _build_reference_error(page_url)


def _split_relative_url(page_url: str, base_url: str) -> SplitResult:
    """Split `page_url`, and make its path relative to `base_url`."""
    base = urlsplit(base_url)
    try:
        url = urlsplit(page_url if "://" in page_url else f"//{page_url}")
        is_same_host = _get_host_and_port(url) == _get_host_and_port(base)
    except ValueError:
        raise _build_reference_error(page_url) from None
    if not url.hostname or not url.path:
        raise _build_reference_error(page_url)
    prefix = base.path.rstrip("/")
    if not is_same_host or not url.path.startswith(f"{prefix}/"):
        raise InvalidInputError(
            f"{page_url[:200]} is not on this connection's Confluence, {base_url}.",
            "Use a connection to that site, or pass the id of a page on this one.",
        )
    return url._replace(path=url.path.removeprefix(prefix))


def _get_host_and_port(url: SplitResult) -> tuple[str | None, int | None]:
    return url.hostname, None if url.port in (80, 443) else url.port


def _decode_short_link(code: str, page_url: str) -> str:
    """Decode `code`: the page id as little-endian bytes in base64, without trailing zeros."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,11}", code):
        raise _build_reference_error(page_url)
    return str(int.from_bytes(base64.b64decode(code.ljust(12, "A"), altchars=b"_-"), "little"))


def _build_reference_error(reference: str) -> ToilError:
    return InvalidInputError(
        f"{reference[:200]!r} is neither a page id nor a URL that identifies a page.",
        "Pass the id from page search, or open the link and pass the URL that it redirects to.",
    )
