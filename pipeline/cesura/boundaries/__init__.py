"""Sentence boundaries: the models of Treviso, Shulby and Aluísio (2017), their fusion and tables."""
