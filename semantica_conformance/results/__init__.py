"""Findings, coverage and scorecards, as plain data."""
