# The parsers are compiled again, so that only they report coverage.
set(parsers cli/config cli/data_file cli/entry cli/text_numbers cli/tool_config frontend/fcuda_pragma frontend/hls_pragma
  model/text report/synthesis_report report/synthesis_report_text report/synthesis_report_xml tests/parser_inputs)
list(TRANSFORM parsers REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1.cpp")
add_library(fsim_fuzzed OBJECT EXCLUDE_FROM_ALL ${parsers})
add_executable(fsim-fuzz EXCLUDE_FROM_ALL main.cpp)
target_compile_definitions(fsim_fuzzed PRIVATE FSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(fsim_fuzzed PUBLIC -fsanitize=fuzzer-no-link)
target_link_libraries(fsim-fuzz PRIVATE fsim_fuzzed fsim_cli -fsanitize=fuzzer)
# Otherwise clang-tidy would read each parser twice.
set_target_properties(fsim_fuzzed PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
