"""Downloads from OpenML, through its client and its cache, within a deadline."""

import hashlib
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from fsbench.basics.background import in_background, wait_for
from fsbench.basics.errors import DataUnavailable
from fsbench.data.readers.files import read_sheets
from fsbench.data.readers.sheet import Sheet, one_line

ANSWER_SECONDS = 15.0
DOWNLOAD_SECONDS = 120.0
BUSY_PAUSES = (1.0, 2.0, 3.0, 4.0)
_BUSY = 107  # OpenML's code for a database that is overloaded.
_SKIP_SILENT_SECONDS = 300.0
_SKIP_PARQUET = "OPENML_SKIP_PARQUET"

_fell_silent: dict[str, float] = {}  # By server, so that a study waits for one deadline and not one per set.


def download(data_id: int) -> Sheet:
    """The set with this id, from the client's cache if it is there."""
    import openml
    from openml.exceptions import OpenMLHashException, OpenMLServerNoResult
    from requests import RequestException

    server = openml.config.server
    cached = Path(openml.config.get_cache_directory(), "datasets", str(data_id), "dataset.arff").is_file()
    if not cached and time.monotonic() - _fell_silent.get(server, -_SKIP_SILENT_SECONDS) < _SKIP_SILENT_SECONDS:
        raise DataUnavailable("OpenML did not answer in time")
    try:
        with _client_settings(openml.config):  # The client sets no timeout.
            _ask(data_id, ANSWER_SECONDS, download_data=False)
            found = _ask(data_id, DOWNLOAD_SECONDS, download_data=True)
            if not _is_whole(found):  # The client checks what it receives, but not what it finds in its cache.
                Path(found.data_file).unlink()
                found = _ask(data_id, DOWNLOAD_SECONDS, download_data=True)
                if not _is_whole(found):
                    raise OpenMLHashException("")
    except TimeoutError as error:
        _fell_silent[server] = time.monotonic()
        raise DataUnavailable("OpenML did not answer in time") from error
    except OpenMLServerNoResult as error:
        raise DataUnavailable(f"OpenML has no data set {data_id}") from error
    except OpenMLHashException as error:
        raise DataUnavailable("the download from OpenML failed its checksum") from error
    except RequestException as error:
        raise DataUnavailable("OpenML could not be reached") from error
    except Exception as error:  # The client lets out whatever an odd reply causes, such as a login page.
        raise DataUnavailable(f"OpenML's answer could not be used ({one_line(error)})") from error

    # The client's own parser keeps a pickle and turns sparse sets into float32; ours reads any ARFF file alike.
    (sheet,) = read_sheets(Path(str(found.data_file)))
    targets = _names([found.default_target_attribute], sheet)
    ignored = _names([found.row_id_attribute, *(found.ignore_attribute or [])], sheet)
    # Whichever of several targets is chosen, the others are no features.
    return replace(sheet, targets=targets, identifiers=frozenset(ignored + targets * (len(targets) > 1)))


def _ask(data_id: int, seconds: float, *, download_data: bool) -> Any:
    """The client's own retries cover an unreachable server too, which would hold up every set of an offline study."""
    from openml.datasets import get_dataset
    from openml.exceptions import OpenMLServerException

    pauses = list(BUSY_PAUSES)
    while True:
        try:
            return wait_for(in_background(lambda: get_dataset(data_id, download_data=download_data)), seconds)
        except OpenMLServerException as error:
            if error.code != _BUSY or not pauses:
                raise
            time.sleep(pauses.pop(0))


def _is_whole(found: Any) -> bool:
    if not found.md5_checksum:
        return True
    saved = Path(found.data_file).read_bytes()
    as_sent = saved.replace(os.linesep.encode(), b"\n")  # The client saves it with the system's line ends.
    return any(hashlib.md5(text, usedforsecurity=False).hexdigest() == found.md5_checksum for text in (saved, as_sent))


def _names(fields: list[str | None], sheet: Sheet) -> tuple[str, ...]:
    """The columns that these fields of a description name. A field may list several, with commas between."""
    columns = set(sheet.names or ())
    parts = (part for field in fields if field for part in ([field] if field in columns else field.split(",")))
    return tuple(name for part in parts if (name := part.strip("\"' ")) in columns)


@contextmanager
def _client_settings(config: Any) -> Iterator[None]:
    """One attempt, only the format that has a checksum, and no log handler left behind on the root logger."""
    policy, skip_parquet = (config.retry_policy, config.connection_n_retries), os.environ.get(_SKIP_PARQUET)
    quiet = logging.NullHandler()
    config.set_retry_policy("human", 1)
    os.environ[_SKIP_PARQUET] = "true"
    logging.root.addHandler(quiet)
    try:
        yield
    finally:
        logging.root.removeHandler(quiet)
        config.set_retry_policy(*policy)
        if skip_parquet is None:
            del os.environ[_SKIP_PARQUET]
        else:
            os.environ[_SKIP_PARQUET] = skip_parquet
