"""Folds, metrics and intervals, shared by every table."""
