#include "test/judges/lavapipe/outputs.h"

#include <utility>

#include "test/judges/lavapipe/device.h"

namespace mezzo::test::lavapipe {
namespace {

using exec::OutputKind;
using spirv::append;

std::optional<OutputKind> kind_of_built_in(uint32_t built_in) {
  switch (built_in) {
    case spv::BuiltInPosition: return OutputKind::position;
    case spv::BuiltInPointSize: return OutputKind::point_size;
    case spv::BuiltInClipDistance: return OutputKind::clip_distance;
    case spv::BuiltInCullDistance: return OutputKind::cull_distance;
    case spv::BuiltInLayer: return OutputKind::layer;
    case spv::BuiltInViewportIndex: return OutputKind::viewport_index;
    case spv::BuiltInFragDepth: return OutputKind::depth;
    default: return std::nullopt;
  }
}

/// Walks types in the order of both their locations and their transform feedback offsets.
struct Walker {
  const ModuleView& module;
  DeclaredOutputs& outputs;
  OutputKind kind = OutputKind::location;
  uint32_t location = 0, component = 0;

  void align() { outputs.record_bytes = (outputs.record_bytes + 7) & ~7u; }

  void add_vector(WordSpan scalar, uint32_t lanes) {
    if (scalar[2] < 32) unsupported("16-bit outputs");
    if (scalar[2] == 64) align();
    const bool is_float = spirv::opcode_of(scalar) == spv::OpTypeFloat;
    const auto number = is_float    ? exec::NumberKind::real
                        : scalar[3] ? exec::NumberKind::sint
                                    : exec::NumberKind::uint;
    const uint32_t end = component + lanes * scalar[2] / 32;
    for (uint32_t word = component; word < end; ++word, outputs.record_bytes += 4)
      outputs.words.push_back({kind, location + word / 4, word % 4, number, outputs.record_bytes});
    // Arrays of built-ins are packed, where others start a location for each element.
    if (kind == OutputKind::location)
      location += (end + 3) / 4;
    else
      component = end;
  }

  void add_type(Id type) {
    const WordSpan words = module.definition(type);
    switch (module.opcode(type)) {
      case spv::OpTypeVector: return add_vector(module.definition(words[2]), words[3]);
      case spv::OpTypeStruct:
        for (const Id member : words.subspan(2)) add_type(member);
        return;
      case spv::OpTypeArray:
        if (module.opcode(words[3]) != spv::OpConstant) unsupported("outputs of a specialized length");
        [[fallthrough]];
      case spv::OpTypeMatrix: {
        const uint32_t count =
            module.opcode(type) == spv::OpTypeArray ? module.definition(words[3])[3] : words[3];
        for (uint32_t index = 0; index < count; ++index) add_type(words[2]);
        return;
      }
      default: return add_vector(words, 1);
    }
  }

  /// False for a built-in that a Result has no place for.
  bool add_target(Target target, Id type) {
    if (module.decoration(target, spv::DecorationIndex) == 1u) unsupported("dual-source outputs");
    const auto built_in = module.decoration(target, spv::DecorationBuiltIn);
    if (built_in && !kind_of_built_in(*built_in)) return false;
    kind = built_in ? *kind_of_built_in(*built_in) : OutputKind::location;
    location = built_in ? 0 : module.decoration(target, spv::DecorationLocation).value_or(location);
    component = module.decoration(target, spv::DecorationComponent).value_or(0);
    align();
    if (target.member == Target::whole)
      append(outputs.capture_decorations, spv::OpDecorate,
             {target.id, spv::DecorationOffset, outputs.record_bytes});
    else
      append(outputs.capture_decorations, spv::OpMemberDecorate,
             {target.id, target.member, spv::DecorationOffset, outputs.record_bytes});
    add_type(type);
    return true;
  }

  bool add_variable(Id variable) {
    const Id type = module.pointee(variable);
    if (module.opcode(type) == spv::OpTypeArray &&
        module.decoration({module.definition(type)[2]}, spv::DecorationBlock))
      unsupported("arrays of output blocks");
    if (!module.decoration({type}, spv::DecorationBlock)) return add_target({variable}, type);
    location = module.decoration({variable}, spv::DecorationLocation).value_or(0);
    const WordSpan members = module.definition(type).subspan(2);
    for (uint32_t member = 0; member < members.size(); ++member)
      if (!module.decoration({type, member}, spv::DecorationBuiltIn) || module.is_used({variable, member}))
        add_target({type, member}, members[member]);
    return true;
  }
};

}  // namespace

DeclaredOutputs::DeclaredOutputs(const ModuleView& module) {
  Walker walker{module, *this};
  std::vector<Id> captured;
  for (const Id variable : module.variables(spv::StorageClassOutput))
    if (module.is_used({variable}) && walker.add_variable(variable)) captured.push_back(variable);
  walker.align();
  for (const Id variable : captured) {
    append(capture_decorations, spv::OpDecorate, {variable, spv::DecorationXfbBuffer, 0});
    append(capture_decorations, spv::OpDecorate, {variable, spv::DecorationXfbStride, record_bytes});
  }
}

Words with_capture(const ModuleView& module, const DeclaredOutputs& outputs) {
  if (module.has_mode(spv::ExecutionModeXfb)) unsupported("a shader with its own transform feedback");
  Words copy(module.words().begin(), module.words().begin() + spirv::header_words);
  append(copy, spv::OpCapability, {spv::CapabilityTransformFeedback});
  bool is_decorated = false;
  for (const WordSpan instruction : module.instructions()) {
    const spv::Op opcode = spirv::opcode_of(instruction);
    if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypeForwardPointer &&
        !std::exchange(is_decorated, true))
      copy.append_range(outputs.capture_decorations);
    copy.append_range(instruction);
    if (opcode == spv::OpEntryPoint)
      append(copy, spv::OpExecutionMode, {instruction[2], spv::ExecutionModeXfb});
  }
  return copy;
}

}  // namespace mezzo::test::lavapipe
