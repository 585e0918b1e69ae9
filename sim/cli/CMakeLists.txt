add_executable(faultline main.c)
target_link_libraries(faultline PRIVATE core)
set_target_properties(faultline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${BIN_DIR})
