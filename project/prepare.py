from collections.abc import Callable

from characters.packs.loader import load_shipped
from project.data import locks
from project.data.backup import write_automatic
from project.data.schema import History


def prepare(progress: Callable[[str], object] = lambda step: None) -> None:
    """Makes the database ready to use: migrated, after a backup, and holding the shipped rules."""
    with locks.upkeep():
        history = History()
        if history.behind:
            if history.applied:
                progress("Backing up before the upgrade…")
                progress(f"Kept {write_automatic('before-upgrade')}")
            progress("Setting up the database…")
            history.catch_up()
        load_shipped()
