"""How another device gets to the board: its address, and a QR code of that."""

import io
from ipaddress import ip_address

import ifaddr
import segno

from cadsl.server.guards import Access, is_loopback

EVERYWHERE = ("0.0.0.0", "::")


def address(host: str, port: int, access: Access) -> str:
    shown = f"[{host}]" if ":" in host else host
    return f"http://{shown}:{port}/" + (f"?token={access.token}" if access.token else "")


def hosts_for_others(host: str) -> list[str]:
    """Where other devices can reach a server that listens here, the likeliest first."""
    if host not in EVERYWHERE:
        return [] if is_loopback(host) else [host]
    own = [
        ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
    ]
    usable = [
        str(each)
        for each in own
        if each.version == ip_address(host).version and not (each.is_loopback or each.is_link_local)
    ]
    # A home network, before those of containers and tunnels.
    return sorted(usable, key=lambda each: (not each.startswith("192.168."), each[:4] == "172."))


def qr_code(text: str) -> str:
    """In block characters, of which the blanks are dark: show it white on black."""
    drawn = io.StringIO()
    segno.make_qr(text).terminal(drawn, border=2, compact=True)
    return drawn.getvalue()
