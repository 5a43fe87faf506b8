"""Downloads from OpenML, through its client and its cache, within a deadline."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from fsbench.background import in_background
from fsbench.data.readers.files import read_sheets
from fsbench.data.readers.sheet import Sheet, one_line
from fsbench.errors import DataUnavailable

ANSWER_SECONDS = 15.0
DOWNLOAD_SECONDS = 120.0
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
            in_background(lambda: openml.datasets.get_dataset(data_id, download_data=False)).result(ANSWER_SECONDS)
            fetching = in_background(lambda: openml.datasets.get_dataset(data_id, download_data=True))
            found = fetching.result(DOWNLOAD_SECONDS)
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
    ignored = [found.row_id_attribute or "", *(found.ignore_attribute or [])]
    target = found.default_target_attribute
    return replace(
        sheet,
        target=target if target in (sheet.names or ()) else None,
        identifiers=frozenset(name.strip("\"' ") for names in ignored for name in names.split(",")) - {""},
    )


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
