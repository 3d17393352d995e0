"""`--share`, seen from a second host. Both hosts are network namespaces, joined to each other and to nothing else."""

import json
import secrets
import shutil
import subprocess
import sys

import pytest
from serving import Server

FETCH = """
import sys, urllib.request as u
print(u.build_opener(u.ProxyHandler({})).open(sys.argv[1], timeout=30).read().decode())
"""


class Host:
    def __init__(self):
        self.name = f"figurebook-{secrets.token_hex(4)}"
        self.launcher = ("ip", "netns", "exec", self.name)

    def ip(self, *commands):
        for command in commands:
            subprocess.run(["ip", "-n", self.name, *command.split()], check=True)

    def neighbours(self):
        found = subprocess.check_output(["ip", "-n", self.name, "-4", "-json", "neighbour"])
        return [neighbour["dst"] for neighbour in json.loads(found)]

    def fetch(self, url):
        return subprocess.check_output([*self.launcher, sys.executable, "-c", FETCH, url], text=True)


@pytest.fixture
def hosts():
    """A laptop with a Docker bridge, a second adapter and Wi-Fi, and a phone on that Wi-Fi."""
    laptop, phone = Host(), Host()
    try:
        for host in (laptop, phone):
            if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", host.name]).returncode:
                pytest.skip("Making a network namespace needs iproute2 and root.")
            host.ip("link set lo up")
        laptop.ip(
            "link add name docker0 type veth peer name eth0",
            f"link add name wlan0 type veth peer name wlan0 netns {phone.name}",
            "address add 172.17.0.1/16 dev docker0",
            "address add 192.0.2.7/24 dev wlan0",
            *(f"link set {name} up" for name in ("docker0", "eth0", "wlan0")),
        )
        phone.ip("address add 192.0.2.9/24 dev wlan0", "link set wlan0 up")
        yield laptop, phone
    finally:
        for host in (laptop, phone) if shutil.which("ip") else ():
            subprocess.run(["ip", "netns", "delete", host.name], capture_output=True)


def test_the_qr_code_follows_the_laptop_from_network_to_network(hosts):
    laptop, phone = hosts

    def code(asker=laptop, by="127.0.0.1", known_as="localhost"):
        url = f"http://{by}:{server.port}/qr?base=http://{known_as}:{server.port}/&path=embed/roc"
        answer = json.loads(asker.fetch(url))
        return answer["reachable"] and answer["link"]

    with Server("--share", launcher=laptop.launcher) as server:
        link = f"http://{{}}:{server.port}/embed/roc".format
        # With no default route, as on a hotspot with no uplink.
        assert server.printed.splitlines()[1] == f"On the local network: http://192.0.2.7:{server.port}/"
        assert code() == link("192.0.2.7")
        assert "ROC and precision" in phone.fetch(code())

        laptop.ip("address flush dev wlan0", "address add 192.0.2.8/24 dev wlan0")
        laptop.ip("address add 198.51.100.1/24 dev eth0", "route add default via 192.0.2.9")
        assert code() == link("192.0.2.8")
        assert "ROC and precision" in phone.fetch(code())

        laptop.ip("route replace default via 198.51.100.2")
        assert code() == link("198.51.100.1")
        assert laptop.neighbours() == ["192.0.2.9"]  # A packet would have made it look for that router.
        assert code(phone, by="192.0.2.8", known_as="192.0.2.8") == link("192.0.2.8")
        # As through a container's published port.
        assert code(phone, by="192.0.2.8") is False
        assert server.log() == ""
