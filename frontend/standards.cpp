#include "frontend/standards.h"

#include <clang/Basic/LangStandard.h>
#include <fmt/format.h>

#include "model/diagnostic.h"
#include "model/text.h"

namespace fsim {
namespace {

clang::Language language_of_source(const std::string& source) {
  if (lower_case(source).ends_with(".cl")) return clang::Language::OpenCL;
  return source.ends_with(".c") ? clang::Language::C : clang::Language::CXX;
}

}  // namespace

bool is_standard_for(const std::string& standard, const std::string& source) {
  const clang::LangStandard* known = clang::LangStandard::getLangStandardForName(lower_case(standard));
  const clang::Language language = known == nullptr ? clang::Language::Unknown : known->getLanguage();
  if (language != clang::Language::C && language != clang::Language::CXX && language != clang::Language::OpenCL) {
    throw Error(ExitCode::BadConfig, "command-line", {},
                fmt::format("-std={} is no standard of C, C++ or OpenCL C", standard));
  }
  return language == language_of_source(source);
}

std::string standard_for(const std::string& asked, const std::string& source) {
  if (is_standard_for(asked, source)) return lower_case(asked);
  const clang::Language language = language_of_source(source);
  return language == clang::Language::OpenCL ? "cl1.2" : language == clang::Language::C ? "gnu11" : "c++17";
}

}  // namespace fsim
