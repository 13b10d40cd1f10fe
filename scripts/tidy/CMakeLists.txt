add_library(fsim-tidy MODULE EXCLUDE_FROM_ALL own_code_only.cpp)
target_include_directories(fsim-tidy SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(fsim-tidy PRIVATE -O0)
