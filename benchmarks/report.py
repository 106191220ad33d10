"""Prints figures beside their targets. A benchmark is a module whose `measure()` yields them."""

import sys
from dataclasses import dataclass
from importlib import import_module

import django


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    note: str = ""

    @property
    def missed(self):
        return self.at_most is not None and not self.value <= self.at_most

    def __str__(self):
        target = (
            "" if self.at_most is None else f"at most {self.at_most:g}  {'MISS' if self.missed else 'ok'}"
        )
        return f"{self.name:<60}{self.value:>9.2f} {self.unit:<11}{target:<20}{self.note}".rstrip()


def report(figures):
    """Returns how many missed."""
    misses = 0
    for figure in figures:
        print(figure, flush=True)
        misses += figure.missed
    print(f"{misses} missed" if misses else "Every target met")
    return misses


if __name__ == "__main__":
    django.setup()
    from project.prepare import prepare

    prepare()
    sys.exit(bool(report(import_module(f"benchmarks.{sys.argv[1]}").measure())))
