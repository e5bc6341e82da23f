"""The result store: one JSON file for each run, named by its key and written atomically."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pgmbench.experiment.config import Limits
from pgmbench.files import write_text

Result = dict[str, Any]

FORMAT = 1
_LIMIT_OF_STATUS = {"timeout": "seconds", "out-of-memory": "memory_mb"}


@dataclass(frozen=True)
class Store:
    folder: Path
    limits: Limits

    def get(self, key: str) -> Result | None:
        """The stored result, unless a limit that stopped it has risen, or it is an error.

        An error may have been the machine's and not the method's, so it is never reused.
        """
        try:
            result: Result = json.loads(self._file(key).read_bytes())
        except (FileNotFoundError, ValueError):  # a power cut can leave a renamed file empty
            return None
        if limit := _LIMIT_OF_STATUS.get(result["status"]):
            return result if result["limit"] >= getattr(self.limits, limit) else None
        return result if result["status"] == "ok" else None

    def put(self, key: str, result: Result) -> Result:
        if limit := _LIMIT_OF_STATUS.get(result["status"]):
            result = result | {"limit": getattr(self.limits, limit)}
        write_text(self._file(key), json.dumps({"format": FORMAT} | result, separators=(",", ":")))
        return result

    def _file(self, key: str) -> Path:
        return self.folder / key[:2] / f"{key}.json"
