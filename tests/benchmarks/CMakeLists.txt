faultline_program(benchmark-patterns ${CMAKE_CURRENT_BINARY_DIR}/patterns patterns.c)
faultline_program(benchmark-globals ${CMAKE_CURRENT_BINARY_DIR}/globals globals.c)

# Without SMPI's tracking of every malloc, which only slows it.
add_custom_command(OUTPUT patterns.smpi
  COMMAND smpicc -O2 -DSMPI_NO_OVERRIDE_MALLOC ${CMAKE_CURRENT_SOURCE_DIR}/patterns.c -o patterns.smpi
  DEPENDS patterns.c VERBATIM)

add_executable(faultline-benchmark benchmark.c growth.c measure.c patterns.smpi)
target_link_libraries(faultline-benchmark PRIVATE core)
target_compile_definitions(faultline-benchmark PRIVATE BUILD_DIR="${CMAKE_BINARY_DIR}")

add_executable(fabric-costs fabric_costs.c)
target_link_libraries(fabric-costs PRIVATE core)
