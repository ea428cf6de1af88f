"""Stops a remote page from steering the crawler to local files or into a private network."""

import socket
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from sota_tracker.fetch.credentials import masked
from sota_tracker.fetch.messages import RefusedError
from sota_tracker.fetch.urls import get_host, is_remote

Resolver = Callable[[str], Sequence[str]]
Address = IPv4Address | IPv6Address
_WRAPS_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))


def resolve_host(name: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)]


def is_loopback(name: str) -> bool:
    try:
        return _parse_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


@lru_cache(maxsize=1024)
def is_public(address: str) -> bool:
    parsed = _parse_address(address)
    return parsed.is_global and not parsed.is_multicast


def _parse_address(text: str) -> Address:
    address = ip_address(text)
    if any(address in network for network in _WRAPS_IPV4):
        return IPv4Address(address.packed[-4:])
    return address


def build_private_address_error(url: str) -> RefusedError:
    return RefusedError(
        f"{masked(url)} was not fetched: a remote page led to it, and it is a private address. "
        "If you trust it, add it as a source of its own."
    )


class AddressGuard:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._addresses = cache(self._resolve)

    def check(self, url: str, referrer: str | None) -> bool:
        """Raises if `referrer` may not lead to `url`. Says whether the peer must be public."""
        if not is_remote(url) or not get_host(url):
            raise RefusedError(
                f"{masked(url)} was not fetched: a remote page may lead only to http(s) "
                "addresses. If you trust it, add it as a source of its own."
            )
        if referrer is None:
            return False
        targets = self._addresses(urlsplit(url).hostname or "")
        if self._is_private_origin(referrer):
            # Cloud machines serve their credentials on link-local addresses.
            if any(_parse_address(target).is_link_local for target in targets):
                raise build_private_address_error(url)
            return False
        if not all(map(is_public, targets)):
            raise build_private_address_error(url)
        return True

    def _is_private_origin(self, url: str) -> bool:
        if not is_remote(url):
            return True
        addresses = self._addresses(urlsplit(url).hostname or "")
        return bool(addresses) and not any(map(is_public, addresses))

    def _resolve(self, name: str) -> Sequence[str]:
        try:
            return [str(ip_address(name))]
        except ValueError:
            pass
        try:
            return self._resolver(name)
        except OSError, UnicodeError:
            return []  # only a proxy can reach it; a direct connection checks its peer
