add_executable(stages stages.cpp)
target_link_libraries(stages PRIVATE vl_analyses)
