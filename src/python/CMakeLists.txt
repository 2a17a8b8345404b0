find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The package is assembled in the build folder, where scripts/python finds it.
set(package ${PROJECT_BINARY_DIR}/python/verselens)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS module.cpp blocks.cpp)
target_link_libraries(_core PRIVATE vl_app Arrow::arrow_shared)
target_compile_options(nanobind-static PRIVATE -w)
target_include_directories(_core PRIVATE .)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB sources CONFIGURE_DEPENDS verselens/*.py)
add_custom_command(OUTPUT ${package}/_study.py DEPENDS _core ${sources} generate.py VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${package})
add_custom_target(python ALL DEPENDS ${package}/_study.py)

set(VERSELENS_PYTHON_DIR lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages CACHE STRING
  "Where the package is installed, under the prefix")
install(DIRECTORY ${package} DESTINATION ${VERSELENS_PYTHON_DIR} COMPONENT python
  FILES_MATCHING PATTERN *.py PATTERN *.pyi PATTERN py.typed PATTERN __pycache__ EXCLUDE)
install(TARGETS _core LIBRARY DESTINATION ${VERSELENS_PYTHON_DIR}/verselens COMPONENT python)
