pkg_check_modules(OPENMPI IMPORTED_TARGET ompi-c)
if(NOT OPENMPI_FOUND)
  message(STATUS "Open MPI's headers were not found, so `faultline live` is left out")
  return()
endif()

sources_under(launcher_sources sim/live/launcher)
add_executable(faultline-live ${launcher_sources})
target_link_libraries(faultline-live PRIVATE core)
set_target_properties(faultline-live PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${LIB_DIR})

sources_under(rank_sources sim/live/rank)
add_library(faultline-live-rank SHARED ${rank_sources})
target_link_libraries(faultline-live-rank PRIVATE core PkgConfig::OPENMPI)
target_link_options(faultline-live-rank PRIVATE -Wl,--no-undefined -Wl,--as-needed)
set_target_properties(faultline-live-rank PROPERTIES
  OUTPUT_NAME faultline-live LIBRARY_OUTPUT_DIRECTORY ${LIB_DIR} C_VISIBILITY_PRESET hidden)
