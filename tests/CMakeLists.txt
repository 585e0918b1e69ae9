pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

# The setting that keeps Open MPI on the loopback interface. Version 5's launcher refuses to be kept there.
if(OPENMPI_VERSION VERSION_LESS 5)
  add_compile_definitions(OPENMPI_INTERFACE_KEY="oob_tcp_if_include" OPENMPI_ONE_SIDED="sm,pt2pt")
else()
  add_compile_definitions(OPENMPI_INTERFACE_KEY="btl_tcp_if_include" OPENMPI_ONE_SIDED="sm,rdma")
endif()

sources_under(test_sources tests/support tests/unit tests/e2e)
add_executable(faultline-tests ${test_sources} ${CMAKE_SOURCE_DIR}/sim/mpi/messages/mailbox.c)
target_link_libraries(faultline-tests PRIVATE core PkgConfig::CRITERION)
target_compile_definitions(faultline-tests PRIVATE
  SOURCE_DIR="${CMAKE_SOURCE_DIR}" BUILD_DIR="${CMAKE_BINARY_DIR}")
# Criterion's macros do not pass these.
target_compile_options(faultline-tests PRIVATE -Wno-pedantic -Wno-conversion -Wno-missing-prototypes -Wno-format-nonliteral)

add_subdirectory(programs)
add_subdirectory(benchmarks)
