// One execution of one shader and what came of it. Both are plain data that know nothing of the IR, so the
// interpreter, the simulator and a Vulkan driver can be given the same job and have their results compared.
//
// A location holds four 32-bit words. A 64-bit component takes two words, low half first, and runs on into
// the next location. A narrower one is widened to 32 bits: a float16_t is held as a float.
#pragma once

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>

#include "ir/exec/image.h"
#include "ir/source.h"
#include "ir/stage.h"

namespace mezzo::exec {

/// Where a resource is bound. `element` counts through an array of descriptors.
struct Slot {
  uint32_t set = 0, binding = 0, element = 0;

  bool operator==(const Slot&) const = default;
};

enum class BufferUse : uint8_t { uniform, storage, address_only };

struct Buffer {
  Slot slot;  ///< Means nothing for `address_only`.
  BufferUse use = BufferUse::storage;
  std::vector<uint8_t> bytes;
  /// Zero, or a `device_address`. An executor that cannot choose addresses rewrites each aligned 64-bit
  /// value that points into this buffer, in all buffers and the push constants, and undoes that afterwards.
  uint64_t address = 0;
};

/// The address of the nth addressable buffer: far apart, and unlike any other data.
constexpr uint64_t device_address(uint32_t n) { return uint64_t(0x7a00 + n) << 32; }

/// With the shape `buffer`, `sampled` and `storage` are the two kinds of texel buffer.
enum class ImageUse : uint8_t { sampled, storage, input_attachment };

struct BoundImage {
  Slot slot;
  ImageUse use = ImageUse::sampled;
  Image image;
};

/// A combined image and sampler is a BoundImage and a BoundSampler in the same slot.
struct BoundSampler {
  Slot slot;
  Sampler sampler;
};

/// Everything in memory that a shader can reach. The lookups give null for an empty slot.
struct Resources {
  std::vector<Buffer> buffers;
  std::vector<BoundImage> images;
  std::vector<BoundSampler> samplers;
  std::vector<uint8_t> push_constants;

  auto* buffer(this auto&& self, Slot slot) {
    const auto found = std::ranges::find_if(self.buffers, [&](const Buffer& bound) {
      return bound.use != BufferUse::address_only && bound.slot == slot;
    });
    return found == self.buffers.end() ? nullptr : &*found;
  }
  auto* image(this auto&& self, Slot slot) {
    const auto found = std::ranges::find(self.images, slot, &BoundImage::slot);
    return found == self.images.end() ? nullptr : &found->image;
  }
  const Sampler* sampler(Slot slot) const;
  /// The `size` bytes at a device address; null unless they lie within one buffer.
  uint8_t* at_address(uint64_t address, size_t size);
};

struct Specialization {
  uint32_t id = 0;
  uint64_t bits = 0;
  uint8_t size = 4;  ///< In bytes; a bool takes four.
};

/// Compute. Waves are filled in the order of gl_LocalInvocationIndex.
struct Dispatch {
  std::array<uint32_t, 3> groups{1, 1, 1};
};

struct Attribute {
  uint32_t location = 0;
  NumberKind kind = NumberKind::real;
  std::vector<Words4> values;  ///< One for each vertex.
};

/// Vertex: `count` points of one instance, filling waves in order.
struct VertexDraw {
  uint32_t count = 1;
  uint32_t instance = 0;  ///< gl_InstanceIndex and gl_BaseInstance.
  std::vector<Attribute> attributes;
};

struct Varying {
  uint32_t location = 0;
  NumberKind kind = NumberKind::real;
  bool flat = false;  ///< Must match the shader's qualifier. A flat input reads corner 0.
  std::array<Words4, 3> corners{};
};

/// Fragment: a single-sampled viewport under one triangle whose corners lie at the pixel positions (0, 0),
/// (2 * width, 0) and (0, 2 * height), with y downwards. Quads fill waves row by row; where a side is odd,
/// the pixels past it are helper lanes. ir/exec/raster.h has the arithmetic.
struct FragmentDraw {
  uint32_t width = 4, height = 4;
  std::array<float, 3> depth{0.5f, 0.5f, 0.5f};  ///< gl_FragCoord.z at each corner.
  std::array<float, 3> clip_w{1, 1, 1};          ///< gl_Position.w at each corner.
  bool front_facing = true;
  uint32_t left = 0, top = 0;  ///< Added to gl_FragCoord, by the interpreter and the simulator.
  std::vector<Varying> varyings;
};

/// Built-in inputs that nothing here sets (view, draw, layer, primitive and sample numbers) are zero.
struct Job {
  Stage stage = Stage::compute;  ///< Picks one of `dispatch`, `vertices` and `fragments`.
  Dispatch dispatch;
  VertexDraw vertices;
  FragmentDraw fragments;
  Resources resources;
  std::vector<Specialization> specializations;
  uint32_t wave_size = 64;           ///< For the interpreter; other executors have their own.
  uint64_t step_limit = 10'000'000;  ///< Instructions that one wave may execute.

  /// Vertices, or pixels (row by row); zero for compute.
  uint32_t invocation_count() const;
};

enum class OutputKind : uint8_t {
  location,
  second_source,  ///< A fragment output with `index = 1`.
  position,
  point_size,
  clip_distance,  ///< `location` 0 holds the first four, and 1 the rest.
  cull_distance,
  layer,
  viewport_index,
  depth,
  sample_mask,
  stencil,
};

struct Output {
  OutputKind kind = OutputKind::location;
  uint32_t location = 0;
  std::vector<Words4> values;    ///< One for each invocation.
  std::vector<uint8_t> written;  ///< For each invocation, a bit for each word that may have been written.
};

struct Result {
  Resources resources;  ///< As the shader left them.
  std::vector<Output> outputs;
  std::vector<uint8_t> discarded;  ///< For each pixel. The outputs of a discarded one mean nothing.
  uint64_t steps = 0;              ///< From the interpreter: the instructions of the wave that ran longest.

  auto* output(this auto&& self, OutputKind kind, uint32_t location = 0) {
    const auto found = std::ranges::find_if(self.outputs, [&](const Output& candidate) {
      return candidate.kind == kind && candidate.location == location;
    });
    return found == self.outputs.end() ? nullptr : &*found;
  }
  /// Finds an output, or adds it with nothing written for `invocations` invocations.
  Output& add_output(OutputKind kind, uint32_t location, uint32_t invocations);
};

/// A job that could not be finished.
class ExecutionError : public std::runtime_error {
 public:
  enum class Cause : uint8_t {
    fault,        ///< The code or the job is wrong.
    step_limit,   ///< It ran too long.
    unsupported,  ///< This executor lacks something that the shader needs.
  };

  ExecutionError(Cause why, const std::string& message, SourceLoc where = {})
      : std::runtime_error(message), cause(why), loc(where) {}

  Cause cause;
  SourceLoc loc;
};

}  // namespace mezzo::exec
