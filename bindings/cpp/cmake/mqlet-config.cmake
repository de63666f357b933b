# Defines mqlet::cpp, the Imq classes, and mqlet::c, the library under them.
include("${CMAKE_CURRENT_LIST_DIR}/mqlet-c.cmake")
if(TARGET mqlet::c)
  include("${CMAKE_CURRENT_LIST_DIR}/mqlet-targets.cmake")
endif()
