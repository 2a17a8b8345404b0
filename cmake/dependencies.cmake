find_package(Arrow CONFIG REQUIRED)
find_package(Parquet CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(CURL REQUIRED)
find_package(dnnl CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(httplib CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml CONFIG REQUIRED)
find_package(re2 CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
# Its CMake package names paths on the machine that built it.
pkg_check_modules(igraph REQUIRED IMPORTED_TARGET igraph)

find_package(Python REQUIRED COMPONENTS Interpreter)
find_file(PLOTLY_JS plotly.min.js REQUIRED PATHS ${Python_SITELIB}/plotly/package_data)

# Kernels are compiled for the baseline, AVX2, and AVX-512 with and without VNNI (or NEON), and chosen at run time.
# SVE is left out because its vectors cannot be kept in arrays.
add_library(highway INTERFACE)
target_link_libraries(highway INTERFACE hwy::hwy)
target_compile_definitions(highway INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE)")
