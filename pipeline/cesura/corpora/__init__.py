"""Corpus recipes. Each turns one source's files into transcripts."""
