// The simulator finishes each buffer and image access at once, so only the code can show that a fence waits.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "test/backend/rdna2/select/code.h"

namespace mezzo::test {
namespace {

constexpr std::string_view fence_declarations = R"(#version 450
#extension GL_KHR_memory_scope_semantics : enable
#pragma use_vulkan_memory_model
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Data { uint flag; uint words[]; };
layout(binding = 1, r32ui) coherent uniform uimage2D image;
)";

struct Ordering {
  std::string_view body;
  std::vector<std::string_view> in_order;
};

TEST_CASE("fences wait for the accesses before them", "[fence]") {
  const Ordering orderings[] = {
      {"words[id] = id; memoryBarrierBuffer(); barrier(); flag = words[127 - id];",
       {"buffer_store", "s_waitcnt_vscnt", "s_barrier", "buffer_load"}},
      {"words[id] = id; barrier(); flag = words[127 - id];",
       {"buffer_store", "s_waitcnt_vscnt", "s_barrier", "buffer_load"}},
      {"uint word = words[127 - id]; barrier(); words[id] = word;",
       {"buffer_load", "vmcnt(0)", "s_barrier", "buffer_store"}},
      {"imageStore(image, ivec2(id), uvec4(id)); memoryBarrierImage(); barrier();"
       "flag = imageLoad(image, ivec2(127 - id)).x;",
       {"image_store", "s_waitcnt_vscnt", "s_barrier", "image_load"}},
      {"atomicAdd(words[id], id); groupMemoryBarrier(); barrier(); flag = words[127 - id];",
       {"buffer_atomic", "s_waitcnt_vscnt", "s_barrier", "buffer_load"}},
      {"if (id < 5) words[id] = id; memoryBarrierBuffer(); atomicAdd(flag, 1);",
       {"buffer_store", "s_waitcnt_vscnt", "buffer_atomic"}},
      // The store that the barrier waits for is that of the turn before.
      {"for (uint at = 0; at < flag; at += 128) { barrier(); words[at + 128 + id] = words[at + 127 - id]; }",
       {"s_waitcnt_vscnt", "s_barrier", "buffer_load", "buffer_store"}},
      {"words[id] = id; atomicStore(flag, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, "
       "gl_SemanticsRelease);",
       {"buffer_store", "s_waitcnt_vscnt", "buffer_store"}},
      {"words[id] = words[atomicLoad(flag, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire)];",
       {"buffer_load", "vmcnt(0)", "buffer_gl1_inv", "buffer_gl0_inv", "buffer_load"}}};
  const unsigned wave_size = GENERATE(32u, 64u);
  for (const Ordering& ordering : orderings) {
    const Code code = compile("fence.comp",
                              fmt::format("{}void main() {{ uint id = gl_LocalInvocationIndex; {} }}",
                                          fence_declarations, ordering.body),
                              {.wave_size = wave_size});
    INFO(ordering.body << "\n" << code.errors << code.text);
    size_t position = 0;
    for (const std::string_view word : ordering.in_order) {
      INFO(word);
      position = code.text.find(word, position);
      REQUIRE(position != std::string::npos);
      position += word.size();
    }
  }
}

}  // namespace
}  // namespace mezzo::test
