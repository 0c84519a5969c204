"""Runs a track on a subject, and judges evidence."""
