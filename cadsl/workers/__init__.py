"""Long work, spread over this machine's cores or over a cluster."""

from cadsl.workers.mapping import ordered_map
from cadsl.workers.parcel import Parcel

__all__ = ["Parcel", "ordered_map"]
