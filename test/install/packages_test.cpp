// What is installed and packaged works away from the checkout.
#include "test/install/site.h"

namespace mezzo::test {
namespace {

/// Compiles and bakes with the mezzo under `prefix`, in an empty environment.
void do_main_job(const Site& site, const std::string& prefix) {
  site.succeed("prefix=$(echo \"$PWD\"/" + prefix + R"()
    rm -rf job && cp -r "$SOURCE/examples/vulkan/shaders" job && cd job
    env -i "$prefix/bin/mezzo" bake bake.toml
    env -i "$prefix/libexec/mezzo/glslc" triangle.frag
    for module in a.spv baked/objects/*; do spirv-val "$module"; done
    test -s "$prefix/share/man/man1/mezzo.1" -a -s "$prefix/share/cmake/mezzo/mezzo-config.cmake")");
}

TEST_CASE("the install and both packages do the main job") {
  const Site site;
  do_main_job(site, "'my prefix'");
  const std::string pack = "\"" MEZZO_CPACK "\" --config \"$BUILD/CPackConfig.cmake\" -B \"$PWD\" -G ";
  site.succeed(pack + "TGZ && mkdir unpacked && tar -xf mezzo-*.tar.gz -C unpacked");
  do_main_job(site, "unpacked/mezzo-*");
  if (!site.has_tool("dpkg-deb")) return;
  site.succeed(pack + "DEB && dpkg-deb -x mezzo_*.deb root");
  do_main_job(site, "root/usr");
}

TEST_CASE("a clone builds and does the main job") {
  if (!std::getenv("MEZZO_TEST_FULL"))
    return void(std::puts("SKIPPED: building a clone needs MEZZO_TEST_FULL=1"));
  const Site site;
  site.succeed(R"sh(git clone "file://$SOURCE" clone && cd clone
    cmake -B build && cmake --build build -j "$(nproc)" && cmake --install build --prefix ../cloned
    cd .. && rm -rf clone)sh");
  do_main_job(site, "cloned");
}

TEST_CASE("without glslang's internal headers, configuring says what to install") {
  const Site site;
  site.write("new/include/glslang/Public/ShaderLang.h", "");
  site.write("new/glslang-config.cmake",
             "add_library(glslang::glslang INTERFACE IMPORTED)\n"
             "target_include_directories(glslang::glslang INTERFACE ${CMAKE_CURRENT_LIST_DIR}/include)\n");
  for (const std::string choice : {"-Dglslang_DIR=\"$PWD/new\"", "-DCMAKE_DISABLE_FIND_PACKAGE_glslang=ON"}) {
    const ProcessResult result = site.script("cmake -S \"$SOURCE\" -B build " + choice);
    CHECK(result.status != 0);
    CHECK(result.err.contains("apt install glslang-dev"));
    CHECK(result.err.contains("environment.yml"));
  }
}

TEST_CASE("the man page has every option, and no fault") {
  const Site site;
  if (!site.has_tool("groff")) return;
  CHECK(site.succeed(R"sh(groff -man -ww -Tascii -P-cbou 'my prefix/share/man/man1/mezzo.1' > page
    for command in '' bake run; do
      for option in $(mezzo $command --help | grep -oE '^  -[-a-zA-Z0-9]+'); do grep -qF -e "$option" page || echo "$option"; done
    done)sh") == "");
  CHECK(site.read("page").contains("--shard=I/N"));
}

TEST_CASE("shells complete commands, options and values") {
  const Site site;
  const auto bash = [&](const std::string& words) {
    return site.succeed("source 'my prefix/share/bash-completion/completions/mezzo'; COMP_WORDS=(mezzo " +
                        words +
                        "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _mezzo || true; echo \"${COMPREPLY[*]}\"");
  };
  CHECK(bash("bak") == "bake\n");
  CHECK(bash("bake --sha") == "--shard=\n");
  CHECK(bash("--sha") == "\n");
  CHECK(bash("--wave =") == "64 32\n");
  CHECK(bash("--mediump = re") == "relaxed\n");
  if (site.has_tool("fish")) {
    const std::string offered =
        site.succeed(R"(HOME=$PWD fish -N -c "source 'my prefix/share/fish/vendor_completions.d/mezzo.fish'
      complete -C 'mezzo bake --sha'; complete -C 'mezzo --mediump=re'")");
    CHECK(offered.starts_with("--shard\t"));
    CHECK(offered.contains("\n--mediump=relaxed"));
  }
  if (site.has_tool("zsh")) {
    const std::string offered =
        site.succeed(R"(zsh -fc '_arguments() { print -rl -- "$@" }; words=(mezzo bake); CURRENT=3
      source "my prefix/share/zsh/vendor-completions/_mezzo"')");
    CHECK(offered.contains("\n*--wave=[lanes in a wave]:value:(64 32)\n"));
    CHECK(offered.contains("$MEZZO_CACHE_DIR"));
  }
}

}  // namespace
}  // namespace mezzo::test
