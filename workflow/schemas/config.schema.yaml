$schema: https://json-schema.org/draft/2020-12/schema
description: The settings in config.yaml, where each one is explained.
type: object
additionalProperties: false

# "file" and "folder" are Cesura's own formats: the path must exist.
$defs:
  count: &count {type: integer, minimum: 1}
  positive: &positive {type: number, exclusiveMinimum: 0}
  share: &share {type: number, minimum: 0, exclusiveMaximum: 1}
  file: &file {type: string, format: file}
  language: &language {enum: [pt, en]}
  name: &name
    description: must be a name of letters, digits, _ and -, in quotes if it is a number
    type: string
    pattern: '^\w[\w-]*$'
  # YAML would read 010 as 8, and NO as false.
  labels: &labels
    type: [array, "null"]
    items: {type: string, minLength: 1, description: must be in quotes}
  embeddings: &embeddings
    type: object
    additionalProperties: false
    required: [files, dimensions, scale]
    properties:
      files:
        type: object
        required: [pt, en]
        propertyNames: *language
        additionalProperties: {type: [string, "null"], format: file}
      dimensions: {type: [integer, "null"], minimum: 1}
      scale: *positive
  convolution: &convolution
    type: object
    additionalProperties: false
    required: [filters, filter_length, pool_size]
    properties:
      filters: *count
      filter_length: *count
      pool_size: *count

required: [seed, corpora, demo, cinderella_audio, downloads, alignment, embeddings, folds, networks,
  crf, alpha_step, importance, encoders]
properties:
  seed: {type: integer, minimum: 0, maximum: 1000000000}

  studies:
    type: [object, "null"]
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [source, out]
      properties:
        source: &text {type: string, minLength: 1}
        out: *text
        lang: *text
        speaker: *text
        resegment: {type: boolean}
        pause_seconds: *positive
        mattr_words: {type: integer, minimum: 2}
        model: {type: string, format: folder}
        whisper: *text
        update_models: {type: boolean}
        batches: *count
  corpora:
    type: [object, "null"]
    propertyNames: *name
    additionalProperties:
      type: object
      if: {required: [scores]}
      then:
        additionalProperties: false
        required: [language]
        properties:
          scores: *file
          language: *language
          held_out: *labels
      else:
        additionalProperties: false
        required: [folder, language]
        properties:
          folder: {type: string, format: folder}
          language: *language
          participant: {type: [string, "null"], format: regex}
          other_speakers: *labels
          groups:
            type: [object, "null"]
            propertyNames: *name
            additionalProperties: {type: string, minLength: 1}

  demo:
    type: object
    additionalProperties: false
    required: [folds]
    properties:
      folds: {type: integer, minimum: 2}
      epochs: *count
      window_words: &window {type: integer, minimum: 8, maximum: 256}
      recurrent_units: *count
      character_units: *count
      word_units: *count

  cinderella_audio: {type: [string, "null"], format: folder}

  downloads:
    type: object
    additionalProperties: false
    required: [mirror, folder]
    properties:
      mirror: {type: string, minLength: 1}
      folder: {type: string, minLength: 1}

  alignment:
    type: object
    additionalProperties: false
    required: [training_minutes, pretrained]
    properties:
      training_minutes: {type: number, minimum: 1}
      pretrained:
        type: [object, "null"]
        additionalProperties:
          type: object
          additionalProperties: false
          required: [dictionary]
          properties:
            dictionary: *file
            model: *file

  embeddings: *embeddings

  folds:
    type: object
    additionalProperties: false
    required: [count, tuning_share]
    properties:
      count: {type: integer, minimum: 2}
      tuning_share: {type: number, exclusiveMinimum: 0, maximum: 0.5}

  networks:
    type: object
    additionalProperties: false
    required: [lexical, prosodic, joint, tag_dimensions, input_dropout, recurrent_units, dropout,
      learning_rate, forget_factor, weight_averaging, epochs, fewest_steps, patience, window_words, batch_windows]
    properties:
      lexical: *convolution
      prosodic: *convolution
      joint: *convolution
      tag_dimensions: *count
      input_dropout: *share
      recurrent_units: *count
      dropout: *share
      learning_rate: {type: number, exclusiveMinimum: 0, maximum: 1}
      forget_factor: *share
      weight_averaging: *share
      epochs: *count
      fewest_steps: *count
      patience: *count
      window_words: *window
      batch_windows: *count

  crf:
    type: object
    additionalProperties: false
    required: [l2, iterations]
    properties:
      l2: {type: number, minimum: 0}
      iterations: *count

  alpha_step: {type: number, minimum: 0.001, maximum: 1}

  importance:
    type: object
    additionalProperties: false
    required: [seeds, embeddings, network, pictures]
    properties:
      seeds: {type: integer, minimum: 1, maximum: 9}
      embeddings: *embeddings
      network:
        type: object
        additionalProperties: false
        required: [character_dimensions, character_units, word_units, dropout, learning_rate, decay,
          weight_averaging, batch_utterances, epochs, patience]
        properties:
          character_dimensions: *count
          character_units: *count
          word_units: *count
          dropout: *share
          learning_rate: {type: number, exclusiveMinimum: 0, maximum: 1}
          decay: {type: number, exclusiveMinimum: 0, maximum: 1}
          weight_averaging: *share
          batch_utterances: *count
          epochs: *count
          patience: *count
      pictures:
        type: [object, "null"]
        propertyNames: *name
        additionalProperties: {type: string}

  encoders:
    type: object
    additionalProperties: false
    required: [benchmarked, random_splits, pieces, precision, threshold, clause_shares, best, bundled]
    properties:
      benchmarked: {type: array, minItems: 1, items: {enum: [best, bundled]}}
      random_splits: *count
      pieces: *count
      precision: {enum: [float32, mixed_bfloat16]}
      threshold: *share
      clause_shares:
        type: object
        required: [pt, en]
        propertyNames: *language
        additionalProperties: {type: number, minimum: 0, maximum: 1}
      best: &encoder
        type: object
        additionalProperties: false
        required: [pretrained, layers, frozen_layers, eight_bits, dropout, batch_windows, overlap, general, adapted]
        properties:
          pretrained: {type: string, minLength: 1}
          layers: *count
          frozen_layers: {type: integer, minimum: 0}
          eight_bits: {type: boolean}
          dropout: *share
          batch_windows: *count
          overlap: {type: integer, minimum: 0, maximum: 120}
          general: &schedule
            type: object
            additionalProperties: false
            required: [steps, learning_rate]
            properties:
              steps: *count
              learning_rate: *positive
          punctuation: *schedule
          adapted: *schedule
      bundled: *encoder
