#include "ir/rewriter.h"
#include "passes/passes.h"

namespace mezzo::passes {

void simplify(ir::Shader& shader) { ir::rewrite_with(shader, shader.entry()); }

}  // namespace mezzo::passes
