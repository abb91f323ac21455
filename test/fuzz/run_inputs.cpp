// The inputs file of `mezzo run`, for a shader with one of each kind of input.
#include "cli/run/inputs.h"
#include "ir/diagnostics.h"
#include "ir/text.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace mezzo;
  static const ir::Shader shader = ir::parse(R"(shader frag
struct $Scene is_block {
  view: matrix<f32x2, 2 stride=16> offset=0
  count: i32 offset=32
  items: array<u32x2, 0 stride=8> offset=40
}
var storage @scene: $Scene set=0 binding=0
var resource @map: sampled_image<f32> set=0 binding=1
var input @uv: f32x2 location=0
func @main {
  return
})");
  const exec::Interface interface(shader);
  exec::Job job = interface.blank_job();
  try {
    cli::read_inputs(cli::parse_json({reinterpret_cast<const char*>(data), size}), "", interface, job);
  } catch (const CompileError&) {
  }
  return 0;
}
