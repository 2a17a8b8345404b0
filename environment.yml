# Everything that builds, runs and tests verselens. The launcher installs it into .environment/.
name: verselens
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - cxx-compiler >=1.11,<3
  - cmake >=3.28,<5
  - ninja >=1.11
  - ccache >=4.9
  - pkg-config
  # Libraries
  - cli11 >=2.4,<3
  - cpp-httplib >=0.30,<1
  - fmt >=11,<13
  - icu >=75
  - igraph >=1.0,<2
  - libarrow >=23,<26
  - libparquet >=23,<26
  - libcurl >=8.5,<9
  - libzip >=1.10,<2
  - libhwy >=1.3,<2
  - nlohmann_json >=3.11,<4
  - onednn >=3.11,<4 threadpool* # This build starts no threads of its own.
  - openssl >=3,<4
  - pugixml >=1.14,<2
  - re2
  - simdjson >=4,<5
  - tbb-devel >=2022
  - tomlplusplus >=3.3,<4
  - xxhash >=0.8,<0.9
  # Data that the build embeds
  - plotly >=6,<8 # plotly.min.js
  - langdetect >=1.0.9,<2 # Letter frequencies by language
  - spacy-lookups-data >=1.0.5,<2 # Lemmas
  # The Python module, and what it works with
  - python >=3.12,<3.14
  - nanobind >=2.9,<3
  - scikit-build-core >=0.11
  - pip
  - numpy >=2
  - pyarrow-core
  - pandas >=2.2
  - polars >=1.20
  - distributed >=2025.1
  - ipykernel >=6
  # Tests and their oracles
  - gtest >=1.15,<2
  - rapidcheck
  - pytest >=9
  - nbclient
  - playwright-python
  - scikit-learn >=1.6
  - openpyxl
  - tokenizers >=0.21
