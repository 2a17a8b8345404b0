cmake_minimum_required(VERSION 3.28...3.31)
project(verselens VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# What is installed finds its libraries beside it, or else in the environment that it was built in.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Without contraction, a sum rounds the same way in a loop's body and in its tail.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-ffp-contract=off;-fno-math-errno>")

if(SKBUILD)
  # pip builds against the conda environment whose Python runs it, whether or not that is activated.
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys; print(sys.base_prefix, end='')" OUTPUT_VARIABLE environment)
  list(APPEND CMAKE_PREFIX_PATH ${environment})
  set(VERSELENS_PYTHON_DIR . CACHE STRING "")
endif()
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
add_subdirectory(src)
include(cmake/install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
