#include "frontend/parse/misplaced_names.h"

#include "frontend/parse/parse.h"

namespace mezzo::frontend {

void MisplacedNames::see(int kind, std::string_view name, const glslang::TSourceLoc& loc) {
  // glslang crashes on a member or an instance that is named like a built-in block.
  if (after_block_name_ && kind != '{')
    messages_.fail(locate(loc), "a built-in block's name can only start a block");
  after_block_name_ = name.starts_with("gl_Per") || name.starts_with("gl_MeshPer");

  // Under Vulkan's rules it ignores these two qualifiers, even where they are errors.
  if (in_layout_ && open_braces_ > 0 && (previous_ == '(' || previous_ == ',') &&
      (name == "shared" || name == "packed"))
    messages_.add(Severity::error, locate(loc), name, "a member cannot have a packing layout qualifier", "");
  in_layout_ = name == "layout" || (in_layout_ && kind != ')' && kind != ';');
  open_braces_ += (kind == '{') - (kind == '}');
  previous_ = kind;
}

}  // namespace mezzo::frontend
