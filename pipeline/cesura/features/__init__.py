"""Lexical features, computed from words without their capitals or punctuation."""
