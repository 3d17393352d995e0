"""Where other devices can reach this server. Asked afresh each time, since a laptop moves between networks."""

import ipaddress
import re
import socket
from dataclasses import dataclass

import ifaddr

_VIRTUAL = re.compile(r"(?i)^(docker|br-|bridge|veth|virbr|vbox|vmnet|u?tun|tap|wg)|virtual|vmware")
_ELSEWHERE = {4: (socket.AF_INET, "203.0.113.1"), 6: (socket.AF_INET6, "2001:db8::1")}
"""Addresses kept for documentation, to which only a default route leads."""


def _routing_out(version: int) -> str | None:
    """The address on the default route, if there is one. Connecting a datagram socket sends nothing."""
    family, elsewhere = _ELSEWHERE[version]
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((elsewhere, 9))
            return str(probe.getsockname()[0])
    except OSError:
        return None


def network_hosts(bound: str) -> list[str]:
    """The addresses at which other devices can reach a socket, the likeliest for a room first."""
    listening = ipaddress.ip_address(bound)
    if not listening.is_unspecified:
        return [] if listening.is_loopback else [bound]
    routed, ranks = _routing_out(listening.version), {}
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            ip = ipaddress.ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            # A browser cannot open a link-local IPv6 address.
            if ip.version == listening.version and not ip.is_loopback and not (ip.version == 6 and ip.is_link_local):
                ranks[str(ip)] = (str(ip) != routed, bool(_VIRTUAL.search(adapter.nice_name)), ip.is_link_local)
    return sorted(ranks, key=ranks.__getitem__)


@dataclass(frozen=True)
class Listening:
    bound: str = "127.0.0.1"
    port: int = 80
    prefix: str = ""

    def _url(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}{self.prefix}/"

    def own_url(self) -> str:
        return self._url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.bound, self.bound))

    def shared_urls(self) -> list[str]:
        return list(map(self._url, network_hosts(self.bound)))
