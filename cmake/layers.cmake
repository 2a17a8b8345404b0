# add_layer(NAME [USES folder...] [PRIVATE library...]) makes a library of the sources in src/NAME.
# It may include only its own headers and those of the folders that it uses, directly or not.
function(add_layer name)
  cmake_parse_arguments(arg "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  set(scope INTERFACE)
  if(sources)
    add_library(vl_${name} STATIC ${sources})
    set(scope PUBLIC)
    target_link_libraries(vl_${name} PRIVATE ${arg_PRIVATE})
  else()
    add_library(vl_${name} INTERFACE)
  endif()
  set_property(GLOBAL APPEND PROPERTY layers ${name})

  # A private include root with one link in it keeps every other folder out of reach.
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${root}/${name} SYMBOLIC)
  target_include_directories(vl_${name} ${scope} ${root})

  list(TRANSFORM arg_USES PREPEND vl_)
  target_link_libraries(vl_${name} ${scope} ${arg_USES})
endfunction()

# embed_file(TARGET SYMBOL FILE) defines `const std::string_view vl::embedded::SYMBOL` as the file's text.
function(embed_file target symbol file)
  cmake_path(ABSOLUTE_PATH file)
  set(output ${PROJECT_BINARY_DIR}/embedded/${symbol}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${file} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -Dinput=${file} -Doutput=${output} -Dsymbol=${symbol} -P ${script})
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -w)
endfunction()
