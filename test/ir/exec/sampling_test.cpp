// Lookups with answers worked out from the Vulkan specification. test/execution compares the rest with
// lavapipe.
#include "ir/exec/sampling.h"

#include <bit>
#include <catch2/catch.hpp>
#include <cmath>

namespace mezzo::exec {
namespace {

/// Channel 0 of each texel holds its own index.
Image numbered(ImageShape shape, Extent extent, uint32_t layers = 1, uint32_t levels = 1) {
  Image image{.shape = shape, .extent = extent, .layers = layers, .levels = levels};
  for (size_t index = 0; index < image.texel_count(); ++index)
    image.texels.push_back({std::bit_cast<uint32_t>(float(index))});
  return image;
}

float red(Words4 texel) { return std::bit_cast<float>(texel[0]); }

constexpr Sampler linear{Filter::linear, Filter::linear, Filter::linear};

}  // namespace

TEST_CASE("each wrap mode picks its texel") {
  const Image image = numbered(ImageShape::d1, {4});
  const auto at = [&](Wrap wrap, float texel) {
    return red(sample(image, {.wrap = {wrap}}, {{(texel + 0.5f) / 4}}));
  };
  CHECK(at(Wrap::repeat, -1) == 3);
  CHECK(at(Wrap::repeat, 9) == 1);
  CHECK(at(Wrap::mirror, -2) == 1);
  CHECK(at(Wrap::mirror, 5) == 2);
  CHECK(at(Wrap::clamp, 70) == 3);
  CHECK(at(Wrap::border, 3) == 3);
  CHECK(at(Wrap::border, 5) == 0);
  CHECK(at(Wrap::clamp, NAN) == 0);
  CHECK(at(Wrap::clamp, INFINITY) == 3);
}

TEST_CASE("the level follows the gradients, and levels blend") {
  const Image image = numbered(ImageShape::d2, {4, 2}, 1, 3);
  CHECK(lod_from_gradients(image, linear, {0.5f, 0}, {0, 0.25f}) == 1);
  CHECK(lod_from_gradients(image, linear, {0.75f, 2}, {0, 0}) == Approx(std::log2(5.0)));
  const auto at = [&](Sampler sampler, float lod) {
    return red(sample(image, sampler, {.position = {0.25f, 0.25f}, .lod = lod}));
  };
  CHECK(at(linear, -3) == 0.5f);
  CHECK(at(linear, 1) == 8);
  CHECK(at(linear, 1.25f) == 8.5f);
  CHECK(at(linear, 9) == 10);
  CHECK(at({}, 1.5f) == 8);
  CHECK(at({}, 1.51f) == 10);
  CHECK(query_lod(image, linear, 9) == std::array{2.0f, 9.0f});
}

TEST_CASE("a cube blends across its edges and corners") {
  const Image image = numbered(ImageShape::cube, {1, 1}, 6);
  const auto towards = [&](Float3 direction) {
    Lookup lookup;
    lookup.aim(direction);
    return red(sample(image, linear, lookup));
  };
  CHECK(towards({0, -2, 0}) == 3);
  CHECK(towards({-1, 0, 1}) == 2.5f);
  CHECK(towards({1, 1, -1}) == Approx((0 + 2 + 5) / 3.0));
}

TEST_CASE("gathers and comparisons keep the order of the specification") {
  const Image image = numbered(ImageShape::d2, {2, 2});
  using Float4 = std::array<float, 4>;
  CHECK(std::bit_cast<Float4>(gather(image, {}, {{0.5f, 0.5f}}, 0)) == Float4{2, 3, 1, 0});
  const Lookup shadow{.position = {0.5f, 0.5f}, .reference = 2.0f};
  CHECK(std::bit_cast<Float4>(gather(image, {}, shadow, 0)) == Float4{1, 1, 0, 0});
  Sampler greater = linear;
  greater.compare = Compare::greater_equal;
  CHECK(red(sample(image, greater, shadow)) == 0.75f);
}

TEST_CASE("stores round to the format, and miss what is outside") {
  const auto stored = [](TexelFormat format, float value) {
    return red(round_to_format(format, {std::bit_cast<uint32_t>(value)}));
  };
  CHECK(stored({NumberKind::real, 4, 8, TexelFormat::Range::unorm}, 0.1f) == 26 / 255.0f);
  CHECK(stored({NumberKind::real, 4, 8, TexelFormat::Range::snorm}, -7) == -1);
  CHECK(stored({NumberKind::real, 4, 16}, 2049) == 2048);
  CHECK(stored({NumberKind::real, 4, 16}, 65520) == INFINITY);
  CHECK(stored({NumberKind::real, 3, 11}, 129) == 128);
  CHECK(round_to_format({NumberKind::uint, 2, 8}, {300, 7, 7, 7}) == Words4{255, 7, 0, 1});

  Image image = numbered(ImageShape::d2, {2, 2});
  const std::vector<Words4> before = image.texels;
  for (TexelAddress outside :
       {TexelAddress{2, 0}, {0, -1}, {0, 0, 1}, {.layer = 1}, {.level = 1}, {.sample = 1}}) {
    store_texel(image, outside, {9, 9, 9, 9});
    CHECK(load_texel(image, outside) == Words4{});
  }
  CHECK(image.texels == before);
}

}  // namespace mezzo::exec
