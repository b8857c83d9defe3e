"""Who is at risk at each event of Cox's model, and its pairs, as in `verified.model_rows`."""

from typing import NamedTuple

import numpy as np

from certron._design.families._family import MAX_COMPARISONS
from certron._support import Bools, Indices, InputError


class RiskSets(NamedTuple):
    """A moment is a stratum and the time of an event in it. They are numbered in that order."""

    is_event: Bools
    leaders: Indices  # for each moment, the first row with that event
    first: Indices  # for each row, the first and the last moment at which it is at risk
    last: Indices

    @classmethod
    def of(cls, is_event: Bools, entry: Indices, time: Indices, strata: Indices) -> "RiskSets":
        """Times are ranks from 0, and entries from -1. A row is at risk on (entry, time]."""
        offsets, events = strata * (time.max(initial=0) + 2), np.flatnonzero(is_event)
        moments, places = np.unique((offsets + time)[events], return_index=True)
        first, end = (np.searchsorted(moments, offsets + t, "right") for t in (entry, time))
        return cls(is_event, events[places], first, end - 1)

    def pairs(self) -> tuple[Indices, Indices]:
        """Each row hangs from the latest other leader, and from earlier ones not linked to that."""
        is_leader = np.bincount(self.leaders, minlength=len(self.last))
        earlier, rows, moments = self._unlinked(), np.arange(len(self.last)), self.last - is_leader
        tied = np.flatnonzero(self.is_event & (is_leader == 0))  # these are linked both ways
        found, count = [(tied, self.last[tied])], 0
        while (is_at_risk := moments >= self.first[rows]).any():
            rows, moments = rows[is_at_risk], moments[is_at_risk]
            if (count := count + len(rows)) > MAX_COMPARISONS:
                raise InputError(
                    f"with these entry times the model compares over {MAX_COMPARISONS:,} pairs of "
                    "rows: round the times, or use fewer rows"
                )
            found.append((rows, moments))
            moments = earlier[moments]
        rows, moments = map(np.concatenate, zip(*found, strict=True))
        heads, is_return = self.leaders[moments], np.arange(len(rows)) < len(tied)
        order = np.lexsort((is_return, heads, rows))
        return np.where(is_return, rows, heads)[order], np.where(is_return, heads, rows)[order]

    def _unlinked(self) -> Indices:
        """For each moment, the latest earlier one at which no leader since is at risk, or -1."""
        entries, found = self.first[self.leaders], list[int]()
        if ((entries == np.arange(len(entries))) | (np.diff(entries, prepend=0) == 0)).all():
            return entries - 1  # as when no row enters late
        for moment, entered in enumerate(entries.tolist()):
            earlier = moment - 1
            while earlier >= entered:
                earlier = found[earlier]
            found.append(earlier)
        return np.array(found, np.intp)

    def outscoring(self, tied: tuple[Indices, Indices]) -> Indices:
        """The events that outscore a row at risk, given the pairs that tie.

        Those pairs join the rows into groups of one score. So count who is at risk in each group.
        """
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        links = coo_array((np.ones(len(tied[0])), tied), (len(self.last),) * 2)
        groups = connected_components(links, directed=False)[1].astype(np.intp)
        events = np.flatnonzero(self.is_event)
        return events[self._at_risk(events, groups) < self._at_risk(events, 0 * groups)]

    def _at_risk(self, events: Indices, groups: Indices) -> Indices:
        """For each event, how many rows of its group are at risk at its moment."""
        offsets = groups * (len(self.leaders) + 2)
        now = (offsets + self.last)[events]
        entered = np.searchsorted(np.sort(offsets + self.first), now, "right")
        return entered - np.searchsorted(np.sort(offsets + self.last), now)
