"""Tell a firewall's bot challenge from the page that was asked for."""

import re

_CHALLENGE = re.compile(
    rb"gokuProps|awsWafCookieDomainList|awswaf\.com|/errors/validateCaptcha|cf_chl_opt"
    rb"|cf-browser-verification|<title[^<>]{0,99}>\s{0,99}"
    rb"(?:Robot Check|Human Verification|Just a moment\.\.\.)\s{0,99}</title"
)
# Real pages load the firewall's script too, but they also have content.
_CONTENT = re.compile(
    rb"__NEXT_DATA__|ipc-page-|mojo-|lister-item|firstHeading|/title/tt\d{7,8}/\W{0,2}/?>|og:title"
)


def is_challenge(content: bytes) -> bool:
    """Whether this is a firewall's challenge or captcha in place of the page asked for."""
    return not _CONTENT.search(content) and bool(_CHALLENGE.search(content))
