// Makes the interpreter treat 16-bit floats below 2^-14 as zero, which GLSL ES lets a GPU do.
#pragma once

#include "ir/exec/interpreter.h"

namespace mezzo::cli {

constexpr uint64_t flushed_half(uint64_t bits) { return bits & 0x7c00 ? bits : bits & 0x8000; }

class DenormalFlusher final : public exec::Watcher {
 public:
  void computed(const exec::Step& step, ir::Value& value) override;
};

}  // namespace mezzo::cli
