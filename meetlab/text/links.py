"""Web addresses and @names, which are not words."""

import re

__all__ = ["without_links"]

# A link is matched in ASCII only, since Japanese text follows a link with no space between.
_LINK = re.compile(
    r"(?:https?://|\bwww\.)[!-~]+|(?<![\w.+-])[\w.+-]*+[@＠]\w+(?:\.\w+)*", re.ASCII | re.IGNORECASE
)


def without_links(text: str) -> str:
    """Put a space in place of each URL, e-mail address and @name.

    >>> without_links("@ann 猫を見たhttps://example.org/a1です").split()
    ['猫を見た', 'です']
    """
    may_have_link = "://" in text or "www." in text or "@" in text or "＠" in text
    return _LINK.sub(" ", text) if may_have_link else text
