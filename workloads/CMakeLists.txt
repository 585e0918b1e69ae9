# Each folder with a main.c is a workload. These flags let loops vectorise and change no result.
add_compile_options(-O3 -fno-math-errno)

file(GLOB common_sources CONFIGURE_DEPENDS common/*.c)
add_library(workloads-common STATIC ${common_sources})
target_include_directories(workloads-common SYSTEM PRIVATE ${CMAKE_SOURCE_DIR}/sim/mpi/include ${SIMGRID_INCLUDE_DIRS})

if(FAULTLINE_TESTS)
  pkg_check_modules(OPENMPI REQUIRED IMPORTED_TARGET ompi-c)
  add_library(workloads-common.openmpi STATIC ${common_sources})
  target_link_libraries(workloads-common.openmpi PUBLIC PkgConfig::OPENMPI z m)
endif()

function(openmpi_workload name)
  add_executable(${name}.openmpi ${ARGN})
  target_link_libraries(${name}.openmpi PRIVATE workloads-common.openmpi)
  set_target_properties(${name}.openmpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/workloads)
endfunction()

file(GLOB mains CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */main.c)
foreach(main ${mains})
  cmake_path(GET main PARENT_PATH name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  faultline_program(${name} ${LIB_DIR}/workloads/${name} ${sources} LIBRARIES workloads-common -lz)
  if(FAULTLINE_TESTS)
    openmpi_workload(${name} ${sources})
  endif()
endforeach()

if(FAULTLINE_TESTS)
  openmpi_workload(checks ${CMAKE_SOURCE_DIR}/tests/workloads/checks.c
    train-ps/gradient_code.c train-transformer/block.c train-transformer/model.c)
  target_include_directories(checks.openmpi PRIVATE ${CMAKE_SOURCE_DIR})
endif()
