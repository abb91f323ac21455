// What the front end needs to know about one compile. Nothing here depends on glslang.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/interface_plan.h"
#include "frontend/precision/report.h"
#include "ir/stage.h"

namespace mezzo::frontend {

class FileSource;

/// The rules that the source is written to.
enum class Dialect : uint8_t { vulkan, opengl };

enum class Profile : uint8_t { none, core, compatibility, es };

/// What a `#version` line says.
struct LanguageVersion {
  int number = 0;
  Profile profile = Profile::none;

  bool operator==(const LanguageVersion&) const = default;
};

/// `-DNAME=VALUE`, or `-UNAME` when there is no value.
struct Macro {
  std::string name;
  std::optional<std::string> value;
};

/// A value for one of the implementation limits behind `gl_Max...`, by its glslc name.
struct ResourceLimit {
  std::string name;
  int value = 0;
};

enum class ResourceClass : uint8_t { sampler, texture, image, uniform_block, storage_block };

/// The lowest binding given to a resource that declares none, by stage and then by class.
using BindingBases = std::array<std::array<uint32_t, 5>, stage_extensions.size()>;

struct Options {
  /// Without a stage, `#pragma shader_stage` decides, and then the file name.
  std::optional<Stage> stage;
  /// Without a dialect, the version decides: Vulkan from ES 3.10 and desktop 1.40.
  std::optional<Dialect> dialect;
  /// Overrides the `#version` line.
  std::optional<LanguageVersion> version;
  TargetEnv target_env = TargetEnv::vulkan1_0;
  /// As in a module's header (0x00010300 is 1.3); 0 stands for the newest that `target_env` guarantees.
  uint32_t spirv_version = 0;

  std::vector<Macro> macros;
  std::vector<std::string> include_folders;
  FileSource* files = nullptr;  ///< Where includes are read from; null for the disk.
  std::vector<ResourceLimit> resource_limits;

  MediumpMode mediump = MediumpMode::bits16;
  /// Declarations to read with the other precision, by their names in a PrecisionReport.
  std::vector<DeclarationName> as_mediump, as_highp;
  /// Lower even a constant, shift or counter that 16 bits cannot hold, as other compilers may.
  bool as_declared = false;
  /// When false, nothing is simplified, so the IR has each operation and each assignment of the source.
  bool folds = true;
  OptLevel opt_level = OptLevel::speed;

  BindingBases binding_bases{};
  InterfacePlan program;                ///< For stages that are compiled together, what they agreed on.
  bool combine_image_samplers = false;  ///< Drop separate samplers, and make each texture a combined one.
  bool hlsl_offsets = false;            ///< Pack block members by HLSL's rules.
  bool invert_y = false;                ///< Negate the y of `gl_Position`.
  bool nan_clamp = false;               ///< `min`, `max` and `clamp` prefer the operand that is not NaN.

  uint32_t binding_base(Stage of, ResourceClass kind) const {
    return binding_bases[size_t(of)][size_t(kind)];
  }

  uint32_t effective_spirv_version() const {
    constexpr std::array<uint32_t, 5> newest = {0x10000, 0x10300, 0x10500, 0x10600, 0x10000};
    return spirv_version ? spirv_version : newest[size_t(target_env)];
  }
};

}  // namespace mezzo::frontend
