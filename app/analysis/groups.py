"""Groups of areas, each of which is measured as one more area."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from app.analysis.areas import Area
from app.storage.names import comparable
from app.study.stimulus import Stimulus
from models.geometry import Array


@dataclass(frozen=True, eq=False)
class Group:
    """Areas of one stimulus. It answers as an `Area` does, and a point in two of them counts once."""

    name: str
    members: Sequence[Area]

    @property
    def moves(self) -> bool:
        """Whether any of its areas does."""
        return any(area.moves for area in self.members)

    @property
    def geometry(self) -> Hashable:
        """Those of its areas."""
        return tuple(area.geometry for area in self.members)

    def contains(self, points_px: Array, times_ms: Array) -> Array:
        """Whether each point (n, 2) is in any of its areas, at its own time (n,)."""
        return np.any([area.contains(points_px, times_ms) for area in self.members], axis=0)

    def share_on(self, stimulus: Stimulus) -> float:
        """That of the area that is most on the image."""
        return max(area.share_on(stimulus) for area in self.members)

    def width_deg(self, stimulus: Stimulus, pixels_per_degree: Array) -> float:
        """That of its narrowest area on the image."""
        widths_deg = [area.width_deg(stimulus, pixels_per_degree) for area in self.members]
        return min(filter(None, widths_deg), default=0.0)


Region = Area | Group


def groups_of(areas: Sequence[Area]) -> list[Group]:
    """The groups that one stimulus's areas make. One that has an area's name is called "… (group)"."""
    members = defaultdict(list)
    for area in areas:
        if area.group:
            members[comparable(area.group)].append(area)
    area_names = {comparable(area.name) for area in areas}
    return [
        Group(f"{own[0].group} (group)" if name in area_names else own[0].group, own) for name, own in members.items()
    ]


def with_groups(areas: Sequence[Area]) -> list[Region]:
    """One stimulus's areas, and then their groups."""
    return [*areas, *groups_of(areas)]
