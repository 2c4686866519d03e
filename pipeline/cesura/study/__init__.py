"""`cesura process`: from a folder of recordings to their sentences and measures."""
