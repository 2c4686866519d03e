"""Sentences, prosody and important words in speech."""
