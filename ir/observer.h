// The hook behind dumps, pass timings and rule traces.
#pragma once

#include <string_view>

#include "ir/source.h"

namespace mezzo::ir {

struct Rule;
struct Shader;

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void before_pass(std::string_view /*name*/, const Shader& /*shader*/) {}
  virtual void after_pass(std::string_view /*name*/, const Shader& /*shader*/) {}
  virtual void rule_fired(const Rule& /*rule*/, SourceLoc /*loc*/) {}
};

}  // namespace mezzo::ir
