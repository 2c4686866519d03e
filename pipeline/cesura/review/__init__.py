"""Seeing, hearing and correcting a study in the browser."""
