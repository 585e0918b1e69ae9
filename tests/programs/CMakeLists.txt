# Each file is an MPI program. Those under portable/ are also built with Open MPI, as NAME.openmpi.
find_program(OPENMPI_CC NAMES mpicc.openmpi mpicc REQUIRED)
find_program(OPENMPI_CXX NAMES mpicxx.openmpi mpicxx REQUIRED)

# Builds `output` from one source file with a compiler that CMake does not drive.
function(program_by compiler source output)
  add_custom_command(OUTPUT ${output}
    COMMAND ${compiler} -O2 -ffp-contract=off ${ARGN} -MMD -MF ${output}.d ${source} -lm -o ${output}
    DEPENDS ${source} DEPFILE ${output}.d VERBATIM)
  cmake_path(GET output FILENAME name)
  add_custom_target(test-${name}-program ALL DEPENDS ${output})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp portable/*.c portable/*.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  if(source MATCHES "\\.c$")
    faultline_program(test-${name} ${output} ${source})
    set(openmpi ${OPENMPI_CC} ${source} ${output}.openmpi -D_GNU_SOURCE)
  else()
    program_by(faultline-cxx ${source} ${output})
    add_custom_command(OUTPUT ${output} APPEND DEPENDS faultline-cxx faultline-start)
    add_dependencies(test-${name}-program faultline-mpi)
    set(openmpi ${OPENMPI_CXX} ${source} ${output}.openmpi -DOMPI_SKIP_MPICXX)
  endif()
  if(source MATCHES "/portable/[^/]*$")
    program_by(${openmpi})
  endif()
endforeach()

# Tests build these themselves. The target only tells editors and linters how they compile.
file(GLOB_RECURSE project_sources CONFIGURE_DEPENDS projects/*.c)
add_library(test-projects OBJECT EXCLUDE_FROM_ALL ${project_sources})
target_include_directories(test-projects SYSTEM PRIVATE ${CMAKE_SOURCE_DIR}/sim/mpi/include)
