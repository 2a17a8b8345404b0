add_executable(stages stages.cpp)
target_link_libraries(stages PRIVATE vl_analyses)
add_executable(limit limit.cpp)
target_link_libraries(limit PRIVATE vl_core)
