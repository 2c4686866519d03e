"""Forced alignment with Montreal Forced Aligner and Kaldi. docs/alignment.md describes the method."""
