"""Long work, spread over this machine's cores or over a cluster."""

from cadsl.versions.parcel import Parcel
from cadsl.workers.mapping import ordered_map

__all__ = ["Parcel", "ordered_map"]
