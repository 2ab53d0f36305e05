"""What a `Batch` and an `Arena` have in common."""

from collections.abc import Mapping
from typing import Any, Generic, Self, TypeVar, cast

from numpy.typing import ArrayLike

from viperpit import _native
from viperpit._arrays import as_indices
from viperpit._types import FilePath, Place

Native = TypeVar("Native", _native.Batch, _native.Arena)


class Handle(Generic[Native]):
    _native: Native

    def _adopt(self, native: Native, options: Mapping[str, Any]) -> Self:
        self._native, self._settings = native, native.settings()
        self._place = {name: options.get(name) for name in Place.__annotations__}
        return self

    def __len__(self) -> int:
        return int(self._settings["games"])

    def __repr__(self) -> str:
        kind = type(self).__name__
        return f"<viperpit.{kind} of {len(self)} games on {self.backend}, seed {self.seed}>"

    @property
    def seed(self) -> int:
        """The seed that was given, or else the one that was drawn."""
        return int(self._native.settings()["seed"])

    @property
    def backend(self) -> str:
        """The backend in use, which is never "auto"."""
        return str(self._settings["backend"])

    @property
    def adapter(self) -> str | None:
        """The name of the gpu backend's adapter."""
        return cast(str | None, self._settings["adapter"])

    def reset(self, games: ArrayLike | None = None) -> None:
        """Starts the next episode of every game, or of those that a mask or a list picks."""
        self._native.reset(None if games is None else as_indices(games, len(self)))

    def checksum(self) -> str:
        """Sixteen hex digits that stand for every game, the same on every backend."""
        return f"{self._native.checksum():016x}"

    def save(self, path: FilePath) -> None:
        """Writes a snapshot. The old file stays until the new one is whole."""
        self._native.save(path)

    def __getstate__(self) -> tuple[bytes, dict[str, Any]]:
        return self._native.to_bytes(), self._place
