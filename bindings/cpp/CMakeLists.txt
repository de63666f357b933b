cmake_minimum_required(VERSION 3.16)
file(STRINGS ../../Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build")
project(mqlet VERSION ${version} LANGUAGES CXX)

include(cmake/mqlet-c.cmake)
if(NOT TARGET mqlet::c)
  message(FATAL_ERROR "${mqlet_NOT_FOUND_MESSAGE}")
endif()

add_library(cpp STATIC
  src/binary.cpp src/cache.cpp src/distribution_list.cpp src/error.cpp src/header.cpp
  src/item.cpp src/object.cpp src/queue.cpp src/queue_manager.cpp src/reference_header.cpp
  src/string.cpp src/trigger.cpp)
add_library(mqlet::cpp ALIAS cpp)
set_target_properties(cpp PROPERTIES
  OUTPUT_NAME imq POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_features(cpp PUBLIC cxx_std_17)
target_include_directories(cpp PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(cpp PUBLIC mqlet::c)

# The folders are those of bindings/c/install.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(mqlet-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS cpp EXPORT mqlet-targets DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
install(EXPORT mqlet-targets NAMESPACE mqlet:: DESTINATION lib/cmake/mqlet)
install(FILES cmake/mqlet-config.cmake cmake/mqlet-c.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/mqlet-config-version.cmake DESTINATION lib/cmake/mqlet)
