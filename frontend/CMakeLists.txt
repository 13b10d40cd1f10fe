# Two object libraries, so that each gets the precompiled header that suits it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp host/*.cpp)
set(clang_sources ${sources})
list(FILTER clang_sources INCLUDE REGEX "(_reader|/parse).cpp$")
list(REMOVE_ITEM sources ${clang_sources})
add_library(fsim_frontend_clang OBJECT ${clang_sources})
target_precompile_headers(fsim_frontend_clang PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>
  <llvm/IR/Module.h> <fmt/format.h>)
target_compile_definitions(fsim_frontend_clang PRIVATE
  FSIM_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

add_library(fsim_frontend STATIC ${sources} $<TARGET_OBJECTS:fsim_frontend_clang>)
target_precompile_headers(fsim_frontend PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <filesystem> <fmt/format.h>)

foreach(target fsim_frontend_clang fsim_frontend)
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${target} PUBLIC fsim_model PRIVATE clang-cpp LLVM)
endforeach()
