"""Families whose true groups are known."""

from collections import Counter
from dataclasses import dataclass

from meetlab.common.display import html_table
from meetlab.common.names import Name, listing, plural

from .family import Family

__all__ = ["GroupedFamilies"]


@dataclass(frozen=True, repr=False)
class GroupedFamilies:
    """A data set for the clustering experiment.

    Attributes
    ----------
    families : dict of Family
    groups, coarse_groups : dict
        Each family's group, and the larger group that this one merges into.
    description : str
        What the data is and where it comes from.
    """

    families: dict[Name, Family]
    groups: dict[Name, Name]
    coarse_groups: dict[Name, Name]
    description: str

    def __repr__(self) -> str:
        families = plural(len(self.families), "family", "families")
        groups = plural(len(set(self.groups.values())), "group")
        return f"<{families} in {groups}: {self.description}>"

    def _repr_html_(self) -> str:
        rows = []
        for group, count in Counter(self.groups.values()).items():
            names = [name for name in self.families if self.groups[name] == group]
            sets = sum(len(self.families[name]) for name in names)
            rows.append(
                [group, self.coarse_groups[names[0]], count, f"{sets:,}", listing(names, 2)]
            )
        header = ["Group", "Coarse group", "Families", "Sets", "Names"]
        return html_table(header, rows, self.description)
