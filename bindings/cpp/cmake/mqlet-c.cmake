# Defines mqlet::c, the C library: the one in this package's prefix, or else on CMake's paths.
get_filename_component(_mqlet_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
find_library(MQLET_C_LIBRARY mqm_r HINTS "${_mqlet_prefix}/lib")
find_path(MQLET_C_INCLUDE_DIR cmqc.h HINTS "${_mqlet_prefix}/include")
unset(_mqlet_prefix)

if(NOT MQLET_C_LIBRARY OR NOT MQLET_C_INCLUDE_DIR)
  set(mqlet_FOUND FALSE)
  set(mqlet_NOT_FOUND_MESSAGE
    "The C library is missing. Run bindings/c/install PREFIX, and put PREFIX in CMAKE_PREFIX_PATH.")
elseif(NOT TARGET mqlet::c)
  add_library(mqlet::c SHARED IMPORTED GLOBAL)
  set_target_properties(mqlet::c PROPERTIES
    IMPORTED_LOCATION "${MQLET_C_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${MQLET_C_INCLUDE_DIR}")
endif()
