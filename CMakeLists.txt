cmake_minimum_required(VERSION 3.22)
project(faultline VERSION 0.1.0 LANGUAGES C)

option(FAULTLINE_WERROR "Treat warnings as errors" OFF)
option(FAULTLINE_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g1")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
# Fused multiply-adds would make results depend on the processor.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
  -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla -Wno-missing-field-initializers
  $<$<BOOL:${FAULTLINE_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 gio-unix-2.0 yaml-0.1 jansson gsl zlib)
pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET simgrid)

# The build tree has the layout of an installation, so programs find their parts relative to themselves.
set(BIN_DIR ${CMAKE_BINARY_DIR}/bin)
set(LIB_DIR ${CMAKE_BINARY_DIR}/lib/faultline)
set(SHARE_DIR ${CMAKE_BINARY_DIR}/share/faultline)
file(MAKE_DIRECTORY ${LIB_DIR}/workloads ${SHARE_DIR} ${CMAKE_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_SOURCE_DIR}/sim/mpi/include ${CMAKE_BINARY_DIR}/include/faultline SYMBOLIC)
foreach(folder platforms fault-models workloads docs)
  file(CREATE_LINK ${CMAKE_SOURCE_DIR}/${folder} ${SHARE_DIR}/${folder} SYMBOLIC)
endforeach()

# Sets `variable` to the C files under the given folders.
function(sources_under variable)
  list(TRANSFORM ARGN PREPEND ${CMAKE_SOURCE_DIR}/)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Everything that needs no MPI.
sources_under(core_sources collectives fault-models sim)
list(FILTER core_sources EXCLUDE REGEX "/sim/(mpi|engine|compiler|live)/|/sim/cli/main.c$")
add_library(core STATIC ${core_sources} sim/mpi/core/config.c)
target_include_directories(core PUBLIC ${CMAKE_SOURCE_DIR})
target_compile_definitions(core PUBLIC FAULTLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(core PUBLIC PkgConfig::LIBRARIES csv m)
set_target_properties(core PROPERTIES C_VISIBILITY_PRESET hidden)

foreach(part sim/cli sim/engine sim/compiler sim/live workloads sim/install)
  add_subdirectory(${part})
endforeach()
if(FAULTLINE_TESTS)
  add_subdirectory(tests)
endif()
