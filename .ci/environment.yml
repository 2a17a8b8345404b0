# The formatters, linters and type checkers. Users do not need them, so they stay out of the main environment.
name: verselens-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools 22.*
  - clang 22.* # Its headers, which clang-tidy needs.
  - ruff 0.16.*
  - mypy 2.*
  - biome 2.4.*
  - typescript 5.9.*
  - shellcheck
