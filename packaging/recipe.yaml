# The conda package: the program, the Python module and the C++ library.
# Build it with: rattler-build build --recipe packaging/recipe.yaml --output-dir FOLDER
package:
  name: verselens
  version: 0.2.0

source:
  path: ..

build:
  script:
    - >-
      cmake -S . -B out -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_PREFIX_PATH=$PREFIX
      -DPython_EXECUTABLE=$PYTHON -DBUILD_TESTING=OFF -DVERSELENS_CUDA=OFF
    - cmake --build out --parallel $CPU_COUNT
    - cmake --install out

requirements:
  build:
    - ${{ compiler('cxx') }}
    - cmake >=3.28,<5
    - ninja
    - pkg-config
  # The ranges are those of environment.yml.
  host:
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
    - onednn >=3.11,<4 threadpool*
    - openssl >=3,<4
    - pugixml >=1.14,<2
    - re2
    - simdjson >=4,<5
    - tbb-devel >=2022
    - tomlplusplus >=3.3,<4
    - xxhash >=0.8,<0.9
    - zlib
    - zstd
    - plotly >=6,<8
    - langdetect >=1.0.9,<2
    - spacy-lookups-data >=1.0.5,<2
    - python 3.13.*
    - nanobind >=2.9,<3
  run:
    - onednn * threadpool*
    - tomlplusplus >=3.3,<4
    - python
    - numpy >=2
    - pyarrow-core
    - plotly >=6,<8

tests:
  - files:
      source: [examples/songs.csv]
    script:
      - verselens analyze examples/songs.csv -o study --only overview,explicit
      - python -c "import verselens as vl; assert len(vl.Study('study').screen()) == 480"

about:
  summary: A workbench for the computational study of song lyrics
  license: GPL-3.0-or-later
  license_file: LICENSE
