"""What the files that are made of each stimulus are called."""

import re
from collections import Counter
from collections.abc import Sequence

from pathvalidate import sanitize_filename

from app.storage.names import safe_name, single_spaced, unique
from app.study.stimulus import Stimulus

_MEDIA_SUFFIX = re.compile(r"\.(png|jpe?g|gif|bmp|tiff?|webp|pdf|mp4|m4v|mov|mkv|webm|avi)\b", re.IGNORECASE)


def name_files(stimuli: Sequence[Stimulus]) -> dict[Stimulus, str]:
    """A name for each, to which a suffix is still to be added.

    `home.png` gives `home`, unless there is a `home.jpg` too. They are then `home png` and `home jpg`.
    """
    bare_names = {stimulus: _tidy(_MEDIA_SUFFIX.sub("", stimulus.name)) for stimulus in stimuli}
    counts = Counter(name.casefold() for name in bare_names.values())
    taken: set[str] = set()
    names = {}
    for stimulus, name in bare_names.items():
        if counts[name.casefold()] > 1:
            name = _tidy(_MEDIA_SUFFIX.sub(r" \1", stimulus.name))
        names[stimulus] = unique(name, taken)
    return names


def _tidy(name: str) -> str:
    """Signs that no file name may have are dropped, and so is a full stop at the end."""
    readable = single_spaced(sanitize_filename(name.replace("%", " percent"), replacement_text=" ")).strip(". ")
    return safe_name(readable or "stimulus")
