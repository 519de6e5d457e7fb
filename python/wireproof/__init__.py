"""Wireproof's cases as pytest items. All judging is done by the program."""

from wireproof.program import Candidate

__all__ = ["Candidate"]
