cmake_minimum_required(VERSION 3.28)
project(nearest LANGUAGES CXX)

find_package(verselens 0.2 REQUIRED)
add_executable(nearest nearest.cpp)
target_link_libraries(nearest PRIVATE verselens::verselens)
