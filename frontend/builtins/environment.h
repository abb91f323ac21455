// The choices that decide which built-ins a shader sees, in glslang's terms.
#pragma once

#include <glslang/MachineIndependent/Versions.h>
#include <glslang/Public/ShaderLang.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace mezzo::frontend::builtins {

enum class Client : uint8_t { opengl, opengl_spirv, vulkan };

inline constexpr std::array<int, 17> known_versions = {100, 300, 310, 320, 110, 120, 130, 140, 150,
                                                       330, 400, 410, 420, 430, 440, 450, 460};

constexpr bool is_es_version(int version) { return version == 100 || (version >= 300 && version <= 320); }

/// The first ES and desktop versions that have some feature.
struct FirstVersions {
  static constexpr int never = 1000;
  int es = 0;
  int desktop = 0;

  constexpr bool include(int version) const { return version >= (is_es_version(version) ? es : desktop); }
};

constexpr FirstVersions first_versions(EShLanguage stage) {
  switch (stage) {
    case EShLangVertex:
    case EShLangFragment: return {100, 110};
    case EShLangTessControl:
    case EShLangTessEvaluation:
    case EShLangGeometry: return {310, 150};
    case EShLangCompute: return {310, 420};
    case EShLangTask:
    case EShLangMesh: return {320, 450};
    default: return {FirstVersions::never, 460};
  }
}

constexpr FirstVersions first_versions(Client client) {
  if (client == Client::opengl) return {100, 110};
  return {310, client == Client::vulkan ? 140 : 330};
}

struct Environment {
  int version = 0;
  bool compatibility = false;
  Client client = Client::opengl;
  EShLanguage stage = EShLangVertex;

  static constexpr size_t count = known_versions.size() * 2 * 3 * EShLangCount;

  size_t index() const {
    const size_t nth = std::ranges::find(known_versions, version) - known_versions.begin();
    return ((nth * 2 + compatibility) * 3 + size_t(client)) * EShLangCount + stage;
  }

  EProfile profile() const {
    if (is_es_version(version)) return EEsProfile;
    if (version < 150) return ENoProfile;
    return compatibility ? ECompatibilityProfile : ECoreProfile;
  }

  /// Built-ins depend on the client alone, so the oldest SPIR-V and Vulkan stand for all.
  glslang::SpvVersion spirv() const {
    glslang::SpvVersion rules;
    if (client != Client::opengl) rules.spv = glslang::EShTargetSpv_1_0;
    if (client == Client::opengl_spirv) rules.openGl = 100;
    if (client == Client::vulkan) {
      rules.vulkan = glslang::EShTargetVulkan_1_0;
      rules.vulkanGlsl = 100;
      rules.vulkanRelaxed = true;
    }
    return rules;
  }
};

}  // namespace mezzo::frontend::builtins
