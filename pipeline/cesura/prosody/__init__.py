"""Pitch, intensity, duration and pauses, measured with Praat on aligned speech."""
