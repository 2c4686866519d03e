# Speech recognition, which `cesura models download whisper` installs apart from the rest.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pytorch=2.13.0=cpu_generic* # only converts OpenAI's weights; PyPI's build would bring 5 GB of CUDA
  - numpy=2.4.6
  - pip
  - pip:
      - faster-whisper==1.2.1
      - ctranslate2==4.8.5
      - onnxruntime==1.32.0
      - transformers==5.23.0
      - tokenizers==0.23.3
      - huggingface-hub==2.9.0
      - av==19.2.0
