// What an application or another stage can see of a module, as text that does not depend on ids.
#pragma once

#include <set>
#include <string>

#include "test/judges/module_view.h"

namespace mezzo::test {

/// A line for each execution mode, specialization constant and external variable, with its type and
/// decorations. A built-in variable counts only in `used_built_ins`, and only if the code names it.
struct InterfaceText {
  explicit InterfaceText(const ModuleView& module);

  std::multiset<std::string> lines, unused_lines;
  std::set<std::string> used_built_ins, declared_built_ins;
};

}  // namespace mezzo::test
