#include "test/judges/stock_glslang.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>
#include <stdexcept>

#include "test/support/files.h"

namespace mezzo::test {
namespace {

constexpr EShLanguage languages[] = {
    EShLangVertex,  EShLangTessControl, EShLangTessEvaluation, EShLangGeometry, EShLangFragment,
    EShLangCompute, EShLangTask,        EShLangMesh,           EShLangRayGen,   EShLangIntersect,
    EShLangAnyHit,  EShLangClosestHit,  EShLangMiss,           EShLangCallable};

class Includer : public glslang::TShader::Includer {
 public:
  IncludeResult* includeLocal(const char* name, const char* includer, size_t) override {
    const std::string_view from = includer;
    const std::string path = std::string(from.substr(0, from.rfind('/') + 1)) + name;
    try {
      const std::string& text = texts_.emplace_back(read_file(path));
      return new IncludeResult(path, text.data(), text.size(), nullptr);
    } catch (const std::runtime_error&) {
      return nullptr;
    }
  }
  void releaseInclude(IncludeResult* result) override { delete result; }

 private:
  std::deque<std::string> texts_;
};

void set_environment(glslang::TShader& shader, TargetEnv env) {
  using namespace glslang;
  constexpr EShTargetClientVersion clients[] = {EShTargetVulkan_1_0, EShTargetVulkan_1_1, EShTargetVulkan_1_2,
                                                EShTargetVulkan_1_3, EShTargetOpenGL_450};
  constexpr EShTargetLanguageVersion versions[] = {EShTargetSpv_1_0, EShTargetSpv_1_3, EShTargetSpv_1_5,
                                                   EShTargetSpv_1_6, EShTargetSpv_1_0};
  const EShClient client = env == TargetEnv::opengl ? EShClientOpenGL : EShClientVulkan;
  shader.setEnvInput(EShSourceGlsl, shader.getStage(), client, 100);
  shader.setEnvClient(client, clients[size_t(env)]);
  shader.setEnvTarget(EShTargetSpv, versions[size_t(env)]);
  if (client == EShClientVulkan) shader.setEnvInputVulkanRulesRelaxed();
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);
}

}  // namespace

StockModule compile_with_glslang(const std::string& source, Stage stage, TargetEnv env,
                                 const std::string& path) {
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();

  glslang::TShader shader(languages[size_t(stage)]);
  const char* text = source.c_str();
  const char* name = path.c_str();
  shader.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
  set_environment(shader, env);

  const auto rules =
      EShMessages(EShMsgSpvRules | (env == TargetEnv::opengl ? EShMsgDefault : EShMsgVulkanRules));
  Includer includer;
  if (!shader.parse(GetDefaultResources(), 100, false, rules, includer)) return {{}, shader.getInfoLog()};
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules) || !program.mapIO()) return {{}, program.getInfoLog()};

  StockModule module;
  glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), module.words);
  return module;
}

}  // namespace mezzo::test
