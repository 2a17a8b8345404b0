# The base for requirements.txt. This PyTorch is built for CPUs, and much smaller than PyPI's.
name: verselens-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python 3.12.*
  - pytorch-cpu
  - pip
