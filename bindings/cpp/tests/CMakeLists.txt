# A user's project: it knows mqlet only as an installed package.
cmake_minimum_required(VERSION 3.16)
project(mqlet-cpp-tests LANGUAGES CXX)
find_package(mqlet 0.1 REQUIRED)

add_executable(bench bench.cpp)
target_link_libraries(bench PRIVATE mqlet::cpp)

if(NOT BENCH_ONLY)
  add_executable(put_and_get ../samples/put_and_get.cpp)
  target_link_libraries(put_and_get PRIVATE mqlet::cpp)

  find_package(GTest REQUIRED)
  add_executable(tests data.cpp headers.cpp messages.cpp objects.cpp work.cpp)
  set_target_properties(tests PROPERTIES UNITY_BUILD ON)
  target_link_libraries(tests PRIVATE mqlet::cpp GTest::gtest_main)
endif()
