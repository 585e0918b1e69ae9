add_library(faultline-start STATIC start.c)
target_include_directories(faultline-start PRIVATE ${CMAKE_SOURCE_DIR})
set_target_properties(faultline-start PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${LIB_DIR} C_VISIBILITY_PRESET hidden)

function(compiler_wrapper name compiler variable)
  add_executable(${name} wrapper.c)
  list(JOIN SIMGRID_CFLAGS ":" compile_flags)
  list(JOIN SIMGRID_LDFLAGS ":" link_flags)
  target_compile_definitions(${name} PRIVATE DEFAULT_COMPILER="${compiler}" COMPILER_VARIABLE="${variable}"
    SIMGRID_COMPILE_FLAGS="${compile_flags}" SIMGRID_LINK_FLAGS="${link_flags}")
  target_link_libraries(${name} PRIVATE PkgConfig::LIBRARIES)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${BIN_DIR})
endfunction()
compiler_wrapper(faultline-cc gcc FAULTLINE_CC)
compiler_wrapper(faultline-cxx g++ FAULTLINE_CXX)

# faultline_program(TARGET OUTPUT SOURCE... [LIBRARIES target-or-flag...]) builds an MPI program in C.
# TARGET is the library of its objects, and takes compile options.
function(faultline_program target output)
  cmake_parse_arguments(program "" "" LIBRARIES ${ARGN})
  add_library(${target} OBJECT ${program_UNPARSED_ARGUMENTS})
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_SOURCE_DIR}/sim/mpi/include ${SIMGRID_INCLUDE_DIRS})
  set(files $<TARGET_OBJECTS:${target}>)
  set(flags "")
  foreach(library ${program_LIBRARIES})
    if(TARGET ${library})
      list(APPEND files $<TARGET_FILE:${library}>)
    else()
      list(APPEND flags ${library})
    endif()
  endforeach()
  add_custom_command(OUTPUT ${output}
    COMMAND faultline-cc ${files} ${flags} -lm -o ${output}
    DEPENDS ${files} faultline-cc faultline-start
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${target}-program ALL DEPENDS ${output})
  # An order only: a new libfaultline.so needs no new link.
  add_dependencies(${target}-program ${target} faultline-mpi)
endfunction()
