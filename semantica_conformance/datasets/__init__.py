"""Finds, downloads and reads the public datasets, in their publishers' own formats."""

from semantica_conformance.datasets.cases import cases
from semantica_conformance.datasets.catalogue import Dataset, catalogue, how_to_get
from semantica_conformance.datasets.copies import NAMES, Copy, cache_folder, find
from semantica_conformance.datasets.eraser import ERASER_TASKS, rationales, splits
from semantica_conformance.datasets.fetching import fetch
from semantica_conformance.datasets.fever import claims
from semantica_conformance.datasets.graphs import events, facts, labels
from semantica_conformance.datasets.questions import question_files, questions
from semantica_conformance.datasets.records import (
    Case,
    Claim,
    Document,
    Event,
    Fact,
    Question,
    Rationale,
    Revision,
    Sentence,
    Span,
)
from semantica_conformance.datasets.revisions import revisions
from semantica_conformance.datasets.sampling import sample, sample_groups

__all__ = [
    "ERASER_TASKS",
    "NAMES",
    "Case",
    "Claim",
    "Copy",
    "Dataset",
    "Document",
    "Event",
    "Fact",
    "Question",
    "Rationale",
    "Revision",
    "Sentence",
    "Span",
    "cache_folder",
    "cases",
    "catalogue",
    "claims",
    "events",
    "facts",
    "fetch",
    "find",
    "how_to_get",
    "labels",
    "question_files",
    "questions",
    "rationales",
    "revisions",
    "sample",
    "sample_groups",
    "splits",
]
