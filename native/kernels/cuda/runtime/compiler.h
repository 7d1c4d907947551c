// From the text of a program to machine code.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/dtype.h"

namespace tt {
struct Formula;
}  // namespace tt

namespace tt::cuda {

// The build embeds the headers that programs include, and lists the formulas.
struct Header {
  const char* path;
  const char* text;
};
std::span<const Header> embedded_headers();

struct DeclaredFormula {
  const Formula* formula;
  DTypes dtypes;
};
std::span<const DeclaredFormula> declared_formulas();

// The compute capabilities that NVRTC knows, in rising order.
std::vector<int> compiler_targets();

// Gives a cubin, or PTX for a virtual architecture. Other Python threads run meanwhile.
std::string compile(const std::string& program, const std::vector<std::string>& options);

}  // namespace tt::cuda
