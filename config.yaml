# Every setting of the pipeline. Edit it here, or put your changes in a file of your own and add
# `--configfile FILE`. Relative paths start from the folder in which you run snakemake.

# Decides the folds, the starting weights and the intervals. The same seed gives the same tables.
seed: 1

# Your own studies, for `snakemake studies`. The keys are the options of `cesura process`: see docs/studies.md.
studies:
  # clinic:
  #   source: ~/study/recordings    # a folder or a sample sheet
  #   out: ~/study/results
  #   lang: pt                      # optional, as are speaker, resegment, pause_seconds, mattr_words,
  #                                 # model, whisper and update_models
  #   batches: 1                    # optional: how many jobs share the recordings

# Your own corpora. Each one's tables go to results/<name>/. docs/corpora.md describes the files.
corpora:
  # stories:
  #   folder: ~/study/stories       # punctuated .txt transcripts, with audio of the same names if you have it
  #   language: pt                  # pt or en
  #   groups:                       # optional: each group gets its own rows
  #     ctl: controls/*.txt
  #     mci: patients/*.txt
  #   other_speakers: [INV]         # for dialogues: labels whose words are aligned, but not scored
  #   participant: '^P\d+'          # if people have several files: the part of the name that says who
  # meetings:
  #   scores: ~/study/meetings.csv  # word importance, one word a row
  #   language: en
  #   held_out: ["3", "7"]          # optional: conversations for the held_out protocol

# Limits that keep the demo quick: on its folds and random splits, and on these network settings.
demo:
  folds: 3
  epochs: 5
  window_words: 12
  recurrent_units: 32
  character_units: 16
  word_units: 100

# A folder of the Cinderella recordings, which are not public. It fills Cinderella's prosody cells.
cinderella_audio:

# Where the public corpora come from and go, unless CESURA_DATA names a folder that holds them.
downloads:
  mirror: https://github.com
  folder: downloads

alignment:
  # An aligner is trained on at most this much of the corpus's own speech.
  training_minutes: 60
  # By corpus: an MFA dictionary to take pronunciations from, and its acoustic model in place of training one.
  pretrained:
    # stories:
    #   dictionary: ~/mfa/portuguese_brazil_mfa.dict
    #   model: ~/mfa/portuguese_mfa.zip

# Word vectors for sentence boundaries.
embeddings:
  # A word2vec or GloVe file for each language. Empty means spaCy's vectors.
  files:
    pt:
    en:
  # Wider vectors are reduced to this by PCA. Empty keeps their width.
  dimensions: 50
  # The root mean square of their values.
  scale: 0.2

folds:
  count: 5
  # The share of each fold's training participants that is set aside to choose the epoch, α and threshold.
  tuning_share: 0.15

# The segmentation paper's networks. docs/boundaries.md says where these differ from its Table 2.
networks:
  lexical:
    filters: 100
    filter_length: 7
    pool_size: 3
  prosodic:
    filters: 8
    filter_length: 5
    pool_size: 3
  # Not in the paper: one network that reads words, tags and prosody together.
  joint:
    filters: 100
    filter_length: 7
    pool_size: 1
  tag_dimensions: 10
  # Of the word and tag vectors.
  input_dropout: 0.3
  recurrent_units: 100
  dropout: 0.5
  learning_rate: 0.002
  # RMSProp's.
  forget_factor: 0.9
  # The weights that are kept are a moving average with this momentum. 0 keeps the latest.
  weight_averaging: 0.99
  epochs: 20
  # An epoch passes over a small corpus several times, until it has made this many steps.
  fewest_steps: 10
  # Training stops after this many epochs without a better tuning score.
  patience: 5
  window_words: 32
  batch_windows: 8

# The CRF of Table 4.
crf:
  l2: 1.0
  iterations: 100

# The step of the search for α, the weight of the lexical model beside the prosodic one.
alpha_step: 0.05

importance:
  # How many random 80/10/10 splits are averaged, each with its own starting weights.
  seeds: 5
  # As `embeddings` above.
  embeddings:
    files:
      pt:
      en:
    dimensions:
    scale: 0.4
  # The word-importance paper's networks. docs/importance.md says where these differ from its section 5.
  network:
    character_dimensions: 100
    character_units: 100
    word_units: 300
    dropout: 0.5
    learning_rate: 0.003
    # The learning rate is multiplied by this after each epoch.
    decay: 0.9
    weight_averaging: 0.99
    batch_utterances: 20
    epochs: 20
    patience: 7
  # Texts to draw as in the paper's Figure 1: ask for results/importance/pictures/<name>.png.
  pictures:
    example: well i think the train to the coast leaves at nine tomorrow

# The bundled model, and the larger one that teaches it. docs/encoders.md describes the recipe.
encoders:
  # The models that benchmarks.csv scores.
  benchmarked: [best, bundled]
  # How many of the random splits for importance they are trained on.
  random_splits: 1
  # The size of the vocabulary that is kept.
  pieces: 36000
  # Of training. float32 is faster on a processor without bfloat16 instructions.
  precision: mixed_bfloat16
  # A boundary or a mark is placed from this probability on. F1 peaks near half of its own value.
  threshold: 0.4
  # By language: 0 ends sentences as people punctuate, and 1 as the clinical narratives are segmented.
  clause_shares: {pt: 1, en: 0}
  bundled:
    # A name on huggingface.co or a folder. Both encoders must have XLM-R's vocabulary.
    pretrained: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
    # How many of its layers are kept, and how many of those are not trained, both from the lowest.
    layers: 9
    frozen_layers: 0
    eight_bits: true
    dropout: 0
    batch_windows: 8
    # How many of a window's 126 pieces the next one reads again.
    overlap: 42
    # On the punctuated corpora alone.
    punctuation: {steps: 1000, learning_rate: 0.0002}
    # On those and the written narratives, as the best model labels them.
    general: {steps: 560, learning_rate: 0.00015}
    # On the clinical narratives, the constitution and the importance scores too.
    adapted: {steps: 280, learning_rate: 0.00015}
  best:
    pretrained: FacebookAI/xlm-roberta-base
    layers: 11
    frozen_layers: 4
    eight_bits: true
    dropout: 0
    batch_windows: 6
    overlap: 42
    general: {steps: 560, learning_rate: 0.00007}
    adapted: {steps: 180, learning_rate: 0.00006}
