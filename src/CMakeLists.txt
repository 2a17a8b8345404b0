add_layer(core PRIVATE highway TBB::tbb PkgConfig::xxhash)
target_link_libraries(vl_core PUBLIC fmt::fmt)
target_compile_definitions(vl_core PUBLIC VERSELENS_VERSION="${PROJECT_VERSION}")

add_layer(text USES core PRIVATE ICU::uc re2::re2)
add_layer(stats USES core)
add_layer(net USES core PRIVATE CURL::libcurl OpenSSL::Crypto)
add_layer(linalg USES core PRIVATE highway DNNL::dnnl)

add_layer(table USES text PRIVATE Arrow::arrow_shared Parquet::parquet_shared)
add_layer(encoder USES text net linalg
  PRIVATE highway ICU::uc OpenSSL::Crypto nlohmann_json::nlohmann_json simdjson::simdjson)
add_layer(neighbors USES linalg)
add_layer(hdbscan USES core)
add_layer(graph USES stats PRIVATE highway PkgConfig::igraph)
add_layer(umap USES neighbors graph PRIVATE highway)

add_layer(study USES table encoder
  PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson re2::re2 pugixml::pugixml PkgConfig::libzip)
add_layer(analyses USES study umap hdbscan PRIVATE nlohmann_json::nlohmann_json re2::re2)
add_layer(app USES analyses PRIVATE tomlplusplus::tomlplusplus simdjson::simdjson re2::re2)
add_layer(cli USES app PRIVATE CLI11::CLI11)

add_executable(verselens main.cpp)
target_link_libraries(verselens PRIVATE vl_cli)

embed_file(vl_app plotly_js ${PLOTLY_JS})
embed_file(vl_app report_css app/report/report.css)
foreach(name dom tables figures)
  embed_file(vl_app ${name}_js app/report/${name}.js)
endforeach()

embed_file(vl_text stop_words text/data/stop_words.txt)
foreach(name entities letter_runs english_lemmas italian_lemmas)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/text/data/compile.py)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.tsv)
  add_custom_command(OUTPUT ${output} DEPENDS ${script} VERBATIM COMMAND Python::Interpreter ${script} ${name} ${output})
  embed_file(vl_text ${name} ${output})
endforeach()
