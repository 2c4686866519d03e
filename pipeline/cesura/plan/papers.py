"""The figures that the papers report, to be shown beside ours."""

_DATASETS = ("cinderella_ctl", "cinderella_mci", "constitution_l", "constitution_s")

# Treviso, Shulby and Aluísio (2017), Tables 3 and 4.
_F1_BY_SYSTEM = {
    "baseline": (0.13, 0.14, 0.07, 0.08),
    "pos": (0.50, 0.46, 0.44, 0.42),
    "prosody": (0.30, 0.29, 0.66, 0.61),
    "embeddings": (0.70, 0.69, 0.63, 0.62),
    "pos+prosody": (0.52, 0.49, 0.66, 0.68),
    "embeddings+pos": (0.71, 0.69, 0.68, 0.65),
    "embeddings+prosody": (0.72, 0.70, 0.76, 0.77),
    "all": (0.74, 0.70, 0.79, 0.80),
    "crf": (0.55, 0.53, 0.51, 0.48),
    "mlp": (0.67, 0.59, 0.77, 0.78),
    "rnn": (0.39, 0.37, 0.58, 0.57),
    "cnn": (0.71, 0.67, 0.73, 0.70),
    "rcnn": (0.74, 0.70, 0.79, 0.80),
}

BOUNDARY_F1 = {
    **{
        (dataset, system): f1
        for system, figures in _F1_BY_SYSTEM.items()
        for dataset, f1 in zip(_DATASETS, figures, strict=True)
    },
    # Its Table 5.
    ("cinderella_ctl", "trained_on_constitution"): 0.23,
    ("cinderella_mci", "trained_on_constitution"): 0.22,
    ("dog_ctl", "trained_on_cinderella"): 0.66,
    ("dog_mci", "trained_on_cinderella"): 0.64,
}

# Kafle and Huenerfauth (2018), section 5.1.
IMPORTANCE = {
    ("switchboard", "random", "lstm_crf"): {"paper_rms": 0.154, "paper_f1": 0.60, "paper_concordance": 0.839},
    ("switchboard", "random", "lstm_sig"): {
        "paper_rms": 0.120,
        "paper_f1": 0.519,
        "paper_concordance": 0.826,
    },
}

# By task, data set and input. Cinderella's are from Treviso's dissertation, and held_out's from the
# predictions of Kafle's 2019 model.
BEST_PUBLISHED = {
    ("boundaries", "cinderella_ctl", "text"): {"published_f1": 0.77},
    ("boundaries", "cinderella_mci", "text"): {"published_f1": 0.74},
    ("boundaries", "dog_ctl", "text"): {"published_f1": 0.66},
    ("boundaries", "dog_mci", "text"): {"published_f1": 0.64},
    ("boundaries", "constitution_l", "audio"): {"published_f1": 0.79},
    ("boundaries", "iwslt_test2011", "text"): {"published_f1": 0.89},
    ("importance", "switchboard_random", "text"): {
        "published_rms": 0.120,
        "published_f1": 0.60,
        "published_concordance": 0.839,
    },
    ("importance", "switchboard_held_out", "text"): {"published_rms": 0.150},
}
