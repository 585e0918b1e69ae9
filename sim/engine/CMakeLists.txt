sources_under(mpi_sources sim/mpi sim/engine)
list(FILTER mpi_sources EXCLUDE REGEX "/sim/engine/launcher.c$|/sim/mpi/core/config.c$")
add_library(faultline-mpi SHARED ${mpi_sources})
target_include_directories(faultline-mpi SYSTEM PRIVATE ${CMAKE_SOURCE_DIR}/sim/mpi/include)
target_link_libraries(faultline-mpi PRIVATE core PkgConfig::SIMGRID)
target_link_options(faultline-mpi PRIVATE -Wl,-Bsymbolic-functions -Wl,--no-undefined -Wl,--as-needed)
set_target_properties(faultline-mpi PROPERTIES
  OUTPUT_NAME faultline LIBRARY_OUTPUT_DIRECTORY ${LIB_DIR} C_VISIBILITY_PRESET hidden)

add_executable(faultline-engine launcher.c)
target_include_directories(faultline-engine PRIVATE ${CMAKE_SOURCE_DIR})
target_link_libraries(faultline-engine PRIVATE faultline-mpi)
set_target_properties(faultline-engine PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${LIB_DIR} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
