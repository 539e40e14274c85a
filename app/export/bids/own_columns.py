"""The researcher's own columns, under names that BIDS allows and that mean nothing else in their table."""

from collections.abc import Iterable, Mapping

from app.export.bids.files import ABOUT_FORMULAS
from app.storage.names import UniqueNames
from app.storage.table_reader import plain_names

NAME_WITHOUT_LETTERS = "column"


class OwnColumns:
    """The columns at the end of one kind of table.

    Their names are in snake case, as BIDS recommends. That also keeps them apart from a sidecar's own fields, such as
    TaskName, and from anything that a spreadsheet would run.
    """

    def __init__(self, rows: Iterable[Mapping[str, str]], reserved: Iterable[str], of: str) -> None:
        """`rows` have cells by their columns' typed names, and each is `of` a trial or a participant.

        A column whose name would be one of those `reserved` is numbered.
        """
        self._of = of
        self._typed_names = list(dict.fromkeys(name for row in rows for name in row))
        unique_names = UniqueNames(set(reserved), pattern="{}_{}")
        self.names = [unique_names.claim(name or NAME_WITHOUT_LETTERS) for name in plain_names(self._typed_names)]

    def cells(self, row: Mapping[str, str]) -> list[str]:
        """A row's cells in the order of `names`. Those that it lacks are empty."""
        return [row.get(name, "") for name in self._typed_names]

    def describe(self) -> dict[str, dict[str, str]]:
        """Each column's entry in the sidecar, which keeps the name as it was typed."""
        description = f"One of the researcher's own columns for each {self._of}. {ABOUT_FORMULAS}"
        return {
            name: {"LongName": typed_name, "Description": description}
            for name, typed_name in zip(self.names, self._typed_names, strict=True)
        }
