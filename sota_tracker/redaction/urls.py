"""Masks the logins and query values of URLs, and restores them for requests.

No list of secret parameter names is complete, so a value is masked unless its name is listed as
harmless in `data/words/urls.toml`.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from hashlib import blake2b
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from sota_tracker.bundled import get_bundled_directory

MASK = "REDACTED"
LOGIN = re.compile(r"(?<=://)[^/?#]*@")
# A shorter secret could be an ordinary word or number of the page, so only its URL form is masked.
MIN_BARE_SECRET_LENGTH = 12

_WEB_URL = re.compile(r"(https?://)(?:[^/?#]*@)?([^/?#]*)([^?#]*)", re.IGNORECASE)
_URL_DELIMITERS = "%/:?#[]@!$&'()*+,;="
_TAGGED_MASK = re.compile(rf"{MASK}-[0-9a-f]{{8}}")
# These authenticate a request and do not select a document. Result ids omit their values, so
# changing this pattern changes ids.
_CREDENTIAL = re.compile(
    r"(?:(?:(?:access|auth|api|private|x-amz-security)[-_]?)?token|(?:api|access)[-_]?key"
    r"|(?:client[-_]?)?secret|password|auth|jwt|sig|(?:x-\w+-)?(?:signature|credential)"
    r"|key(?==.{20}))=.",
    re.IGNORECASE,
)
_SECRET_NAME = re.compile(r"(?i).key|token|secret|sig|auth|pass|pwd|cred|session|ticket|code|hmac")
_RANDOM_VALUE = re.compile(r"(?i)(?<![a-z\d])(?=[a-z\d]{16})(?:[a-z]*+\d++){3}|[a-z\d]{24}")

type Replacements = list[tuple[re.Pattern[bytes], bytes]]


class _Parameter(NamedTuple):
    prefix: str  # "name=", or empty for a value that has no name
    value: str

    @property
    def is_credential(self) -> bool:
        return bool(_CREDENTIAL.match(self.prefix + self.value))

    @property
    def resembles_secret(self) -> bool:
        return self.is_credential or bool(
            _SECRET_NAME.search(self.prefix) or _RANDOM_VALUE.search(self.value)
        )


def mask_url(url: str) -> str:
    """Return `url` without its login, fragment and hidden values. Other text is unchanged."""
    return _rewrite_url(url.partition("#")[0], lambda _: MASK) if _WEB_URL.match(url) else url


def mask_apparent_secrets(url: str) -> str:
    """Mask a link on a private page, where most values identify public pages and must stay."""
    return _rewrite_url(url, lambda hidden: MASK if hidden.resembles_secret else hidden.value)


def has_hidden_values(url: str) -> bool:
    return _rewrite_url(url, lambda _: MASK) != url


def has_credentials(url: str) -> bool:
    """Whether `url` has a login, or an unmasked parameter that is known to authenticate."""
    return _rewrite_url(url, _mask_credential) != url


def get_redirect_address(previous: str, target: str) -> str:
    """Return the address to record for a redirect from the recorded address `previous`."""
    if has_credentials(target):  # a signed address expires, so the one before it is cited
        return previous
    shown = set(_find_hidden_parameters(previous))
    return _rewrite_url(target, lambda hidden: hidden.value if hidden in shown else MASK)


def get_document_key(url: str) -> str:
    """Return one spelling for the same address typed with a space and linked with %20."""
    return quote(url.partition("#")[0], safe=_URL_DELIMITERS, errors="replace")


def apply_replacements(content: bytes, replacements: Replacements) -> bytes:
    for pattern, replacement in replacements:
        content = pattern.sub(replacement, content)
    return content


class UrlMasker:
    """The masks of one source's hidden values.

    A mask is tagged with a hash of the source's name and the value's index. So URLs that differ
    only in a hidden value stay distinct, and a value can be rotated without changing its mask.
    """

    def __init__(self, locations: Iterable[str] = (), source: str = "") -> None:
        self._source = source
        self._masks: dict[tuple[str, _Parameter], str] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._credentials: dict[tuple[str, str], str] = {}  # by scope and prefix
        self._tagged_values: dict[tuple[str, str], str] = {}  # by origin and mask
        self._links: dict[str, str] = {}  # by the key of the masked URL
        self.replacements: Replacements = []  # for where a server repeats a value
        self.is_private = False
        for location in locations:
            self.is_private |= has_hidden_values(location) or not _WEB_URL.match(location)
            self.mask_location(location)

    def mask_location(self, url: str) -> str:
        """Mask a URL that the user typed."""
        return _rewrite_url(url, lambda hidden: self._assign_mask(url, hidden))

    def mask_link(self, url: str) -> str:
        """Mask a URL that a document of the source links to. A public page's links are public."""
        if not self.is_private:
            return url
        masked_url = _rewrite_url(url, self._mask_link_value)
        if masked_url != url:
            self._links[get_document_key(masked_url)] = url
        return masked_url

    def redact_text(self, text: str) -> str:
        content = apply_replacements(text.encode(errors="replace"), self.replacements)
        return content.decode()

    def restore_url(self, url: str) -> str:
        """Return the URL to send. Each value is restored only on its own origin."""
        url = self._restore_link(url)
        if not (self._credentials or self._tagged_values):
            return url
        origin, path = _get_scopes(url)

        def restore_credential(found: re.Match[str]) -> str:
            values = (self._credentials.get((scope, found[1])) for scope in (path, origin))
            return found[1] + next(filter(None, values), MASK)

        url = re.sub(rf"(?<=[?&])([^?&=]+=){MASK}(?![^&#])", restore_credential, url)
        return self._restore_tagged_values(url)

    def get_identity(self, document: str) -> str:
        """Return what result ids hash for `document`: its key with only credentials masked."""
        restored = self._restore_tagged_values(self._restore_link(document))
        return document if restored == document else get_document_key(restored)

    def _restore_link(self, url: str) -> str:
        return self._links.get(get_document_key(url), url) if self._links else url

    def _restore_tagged_values(self, url: str) -> str:
        return _TAGGED_MASK.sub(
            lambda mask: self._tagged_values.get((_get_scopes(url)[0], mask[0]), mask[0]), url
        )

    def _mask_link_value(self, hidden: _Parameter) -> str:
        # Links come and go, so the tag follows the value and not its index.
        return self._tag_mask(*hidden) if hidden.resembles_secret else hidden.value

    def _assign_mask(self, url: str, hidden: _Parameter) -> str:
        origin, path = _get_scopes(url)
        scope = path if hidden.is_credential else origin
        if mask := self._masks.get((scope, hidden)):
            return mask
        self._counts[scope, hidden.prefix] += 1
        index = self._counts[scope, hidden.prefix]
        if hidden.is_credential and index == 1:
            mask = MASK
            self._credentials[path, hidden.prefix] = hidden.value
            self._credentials[origin, hidden.prefix] = hidden.value
        else:
            mask = self._tag_mask(scope.removeprefix(origin), hidden.prefix, index)
            self._tagged_values[origin, mask] = hidden.value
        self._masks[scope, hidden] = mask
        self.replacements += _build_replacements(hidden, mask)
        return mask

    def _tag_mask(self, *parts: object) -> str:
        tag = blake2b(ascii((self._source, *parts)).encode(), digest_size=4).hexdigest()
        return f"{MASK}-{tag}"


def _build_replacements(hidden: _Parameter, mask: str) -> Replacements:
    prefix, value = hidden
    spellings = (value, unquote(value), get_document_key(value), quote_plus(unquote_plus(value)))
    alternatives = "|".join(map(re.escape, sorted(set(spellings), key=len, reverse=True)))
    # A value such as the 5 of k=5 may be table text too, so it is replaced only within a URL.
    start = "" if hidden.is_credential else r"[?&]|&amp;|\\u0026"
    patterns = [rf"((?:{start}){re.escape(prefix)})(?:{alternatives})(?![\w%~+-]|\.\w)"]
    if hidden.resembles_secret and len(unquote(value)) >= MIN_BARE_SECRET_LENGTH:
        patterns.append(f"()(?:{alternatives})")
    return [
        (re.compile(pattern.encode(errors="replace")), rb"\g<1>" + mask.encode())
        for pattern in patterns
    ]


def _mask_credential(hidden: _Parameter) -> str:
    return MASK if hidden.is_credential else hidden.value


def _get_scopes(url: str) -> tuple[str, str]:
    """Return the origin of `url`, and the origin with the path."""
    if not (parts := _WEB_URL.match(url)):
        return "", ""
    scheme = parts[1].lower()
    origin = scheme + parts[2].lower().removesuffix(":443" if scheme == "https://" else ":80")
    return origin, origin + parts[3]


def _find_hidden_parameters(url: str) -> Iterator[_Parameter]:
    return (parameter for parameter, is_hidden in _parse_query(url) if is_hidden)


def _rewrite_url(url: str, get_mask: Callable[[_Parameter], str]) -> str:
    """Drop the login of a web URL, and replace each hidden value with `get_mask(parameter)`."""
    if not _WEB_URL.match(url):
        return url
    address, hash_sign, fragment = url.partition("#")
    base, question_mark, _ = address.partition("?")
    query = "&".join(
        parameter.prefix + (get_mask(parameter) if is_hidden else parameter.value)
        for parameter, is_hidden in _parse_query(address)
    )
    return LOGIN.sub("", base, count=1) + question_mark + query + hash_sign + fragment


def _parse_query(url: str) -> Iterator[tuple[_Parameter, bool]]:
    """Yield each parameter, and whether its value must be hidden."""
    query = url.partition("#")[0].partition("?")[2]
    harmless = _load_harmless_names(_get_scopes(url)[0].partition("://")[2]) if query else ()
    for field in query.split("&") if query else ():
        name, equals, value = field.partition("=")
        if not value.strip("="):  # a flag, an empty value, or a token with base64 padding
            is_flag = _normalize_name(name) in harmless or (equals and len(name) < 16)
            yield _Parameter("", field), bool(field) and not (is_flag or field.startswith(MASK))
            continue
        # Some servers also split at ";", and a nested URL has parameters of its own.
        is_harmless = _normalize_name(name) in harmless and "=" not in unquote(value)
        yield _Parameter(name + equals, value), not (is_harmless or value.startswith(MASK))


def _normalize_name(name: str) -> str:
    return re.sub(r"[-_]|\[\]$", "", unquote(name).lower())


@cache
def _load_harmless_names(host: str) -> frozenset[str]:
    if host:
        return _load_harmless_names("") | set(_load_words()["harmless_by_host"].get(host, ()))
    return frozenset(_load_words()["harmless"])


@cache
def _load_words() -> dict[str, Any]:
    path = get_bundled_directory("data") / "words" / "urls.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
