"""Recognisers' errors, counted and weighed by the meaning that they lose."""
