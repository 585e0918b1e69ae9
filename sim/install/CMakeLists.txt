# An installation has the layout of the build tree, so it works under any prefix and can be moved.
install(TARGETS faultline faultline-cc faultline-cxx DESTINATION bin)
install(DIRECTORY ${LIB_DIR} DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${CMAKE_SOURCE_DIR}/sim/mpi/include/ DESTINATION include/faultline)
install(DIRECTORY ${CMAKE_SOURCE_DIR}/platforms ${CMAKE_SOURCE_DIR}/workloads ${CMAKE_SOURCE_DIR}/docs
  DESTINATION share/faultline)
install(DIRECTORY ${CMAKE_SOURCE_DIR}/fault-models DESTINATION share/faultline REGEX "\\.[ch]$" EXCLUDE)
install(FILES ${CMAKE_SOURCE_DIR}/README.md ${CMAKE_SOURCE_DIR}/CHANGELOG.md ${CMAKE_SOURCE_DIR}/LICENSE
  DESTINATION share/faultline)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME faultline)

add_custom_command(OUTPUT faultline.1
  COMMAND help2man --no-info --include ${CMAKE_CURRENT_SOURCE_DIR}/manual.h2m --output faultline.1 $<TARGET_FILE:faultline>
  DEPENDS faultline manual.h2m VERBATIM)
add_custom_target(manual ALL DEPENDS faultline.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/faultline.1 DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Faultline maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Simulator of MPI programs on InfiniBand fat-trees, under faults")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${LIB_DIR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, g++, libc6-dev, libsimgrid-dev, gnuplot-nox, parallel, dataset-fashion-mnist")
include(CPack)
