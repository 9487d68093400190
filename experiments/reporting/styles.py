"""Colours and markers. An algorithm's style follows from its label alone, so it is the same in every figure."""

import colorsys
import hashlib
from typing import Any

from matplotlib.colors import to_hex

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#000000", "#56B4E9", "#777777")
MARKERS = "osD^vP<>"
_OURS = ("TUS-Fast", "TUS", "TUSNaive+S", "TUSNaive+I", "TUSNaive+", "TUSNaive", "USpan (ξ*)", "TUS as printed")
_PEERS = {
    "USpan+SRU (ξ*)": "#8C510A",
    "Your miner": "#6F2DBD",
    "tus mine": "#882255",
    "TKCM": "#332288",
    "HUSP-SP (ξ*)": "#999933",
}
_DASHES = ("-", "--", "-.", (0, (1, 1)), (0, (5, 1, 1, 1, 1, 1)))


def style(index: int) -> dict[str, Any]:
    marker = MARKERS[(index + index // len(MARKERS)) % len(MARKERS)]
    return {"color": COLOURS[index % len(COLOURS)], "marker": marker, "markersize": 4, "linewidth": 1.3}


def style_of(label: str, variant: int = 0) -> dict[str, Any]:
    """Variants of an algorithm share its colour, and differ in marker and dashes."""
    label = next((known for known in (*_OURS, *_PEERS) if known == f"{label} (ξ*)"), label)
    if label in _OURS:
        index = _OURS.index(label)
        colour = COLOURS[index]
    else:
        index, hue, saturation, value = hashlib.sha256(label.encode()).digest()[:4]
        # Dark enough to print, and spread over all three axes so that two miners seldom look alike.
        hashed = colorsys.hsv_to_rgb(hue / 256, 0.5 + saturation / 512, 0.35 + value / 640)
        colour = _PEERS.get(label) or to_hex(hashed)
    dashes = _DASHES[(variant + ("ξ*" in label)) % len(_DASHES)]
    return style(index + variant) | {"color": colour, "linestyle": dashes}
