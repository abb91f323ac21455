// What a loader must know to launch a compiled shader: the registers it fills, the tables it builds and
// the exports it receives. Plain data, shared by the compiler, the ELF writer and the simulator.
// docs/abi.md describes the conventions; they follow RADV's.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ir/stage.h"

namespace mezzo::rdna2 {

/// Tables live in one 4 GiB window, so a user SGPR holds only the low half of an address.
inline constexpr uint32_t table_address_high = 0xffff8000;

inline constexpr uint32_t buffer_descriptor_bytes = 16;
inline constexpr uint32_t image_descriptor_bytes = 32;
inline constexpr uint32_t sampler_descriptor_bytes = 16;

/// MODE.FP_DENORM and MODE.FP_ROUND: round to nearest even; 32-bit denormals are flushed, others are kept.
/// MODE.IEEE is off and MODE.DX10_CLAMP is on.
inline constexpr uint32_t float_mode = 0xc0;

/// What a register holds when a wave starts. Each is one register unless it says otherwise.
enum class ArgumentKind : uint8_t {
  // User SGPRs, which the loader sets.
  scratch_base,  ///< Always s[0:1]: the 64-bit address of the scratch ring. Read only if there is scratch.
  descriptor_table,     ///< Address of table `index`; see DescriptorBinding.
  push_constant_table,  ///< Address of the push constants.
  push_constant_word,   ///< Dword `index` of the push constants.
  vertex_buffer_table,  ///< Address of one buffer descriptor per entry of Metadata::attributes.
  sample_positions,     ///< Address of two floats in [0, 1) per sample.
  base_vertex,
  base_instance,
  draw_index,
  view_index,
  workgroup_count,  ///< Component `index`.

  // System SGPRs, which follow the user SGPRs.
  primitive_mask,  ///< Goes to m0 for interpolation.
  workgroup_id,    ///< Component `index`.
  workgroup_info,  ///< Bits 5:0 count the workgroup's waves; bits 24:20 number this one.
  scratch_offset,  ///< This wave's byte offset in the scratch ring. The last SGPR; set only if there is
                   ///< scratch.

  // VGPRs of a fragment shader, in the order of the bits of SPI_PS_INPUT_ENA.
  perspective_sample,  ///< Two registers, the barycentrics I and J; so are the next five.
  perspective_center,
  perspective_centroid,
  linear_sample,
  linear_center,
  linear_centroid,
  frag_coord,       ///< Component `index`, a float. Component 3 is W, the reciprocal of gl_FragCoord.w.
  front_face,       ///< A float, positive for a front face.
  ancillary,        ///< Bits 11:8 are the sample's number, bits 28:16 the layer.
  sample_coverage,  ///< A bit per covered sample; zero in a helper lane.
  pixel_position,   ///< Integer X in bits 15:0 and Y in bits 31:16.

  // VGPRs of other stages.
  vertex_id,    ///< v0, without the base vertex.
  instance_id,  ///< v3, without the base instance.
  local_id,     ///< Component `index`, in v[index].
};

constexpr bool is_vector_argument(ArgumentKind kind) { return kind >= ArgumentKind::perspective_sample; }
constexpr bool is_user_argument(ArgumentKind kind) { return kind < ArgumentKind::primitive_mask; }
constexpr bool is_barycentric(ArgumentKind kind) {
  return kind >= ArgumentKind::perspective_sample && kind <= ArgumentKind::linear_centroid;
}
constexpr unsigned argument_registers(ArgumentKind kind) {
  return kind == ArgumentKind::scratch_base || is_barycentric(kind) ? 2 : 1;
}

struct Argument {
  ArgumentKind kind{};
  uint8_t reg = 0;  ///< The number of its first SGPR or VGPR.
  uint16_t index = 0;
};

enum class DescriptorKind : uint8_t {
  uniform_buffer,  ///< A raw buffer descriptor: stride 0, with its size in bytes.
  storage_buffer,
  texel_buffer,  ///< A buffer descriptor with a format and a stride, with its size in texels.
  image,         ///< Sampled, storage or input attachment. A storage cube is described as a 2D array.
  sampler,
  image_and_sampler,  ///< The sampler follows the image, at byte 32.
};

/// Element `i` of a binding is at byte `offset + i * stride` of a table.
struct DescriptorBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  DescriptorKind kind{};
  uint32_t table = 0;
  uint32_t offset = 0;
  uint32_t stride = 0;
  uint32_t count = 1;  ///< 0 for an array without a size, which ends its table.
};

/// Scalar loads fetch several descriptors at once, so this many bytes after the end of a descriptor table or
/// of the push constants must be readable. Their values are never used.
inline constexpr uint32_t table_padding_bytes = 64;

/// A vertex input, fetched by index through a descriptor that carries its address, stride and format.
/// A 64-bit component is fetched as two 32-bit unsigned channels.
struct VertexAttribute {
  uint32_t location = 0;
  bool per_instance = false;
};

/// What an attribute slot carries from the vertex to the fragment stage.
enum class VaryingKind : uint8_t {
  location,       ///< The four components of location `index`.
  clip_distance,  ///< Clip distances 4 * `index` onwards, followed by the cull distances.
  point_coord,
  primitive_id,
  viewport_index,
};

/// Entry `n` of Metadata::varyings is `paramN` of a vertex shader, or `attrN` of a fragment shader.
struct Varying {
  VaryingKind kind = VaryingKind::location;
  uint32_t index = 0;
  uint8_t components = 0;   ///< A mask of those written or read.
  bool flat = false;        ///< Fragment only: P0 holds the provoking vertex's bits.
  bool half = false;        ///< Each component is a 16-bit float in the low half of its dword.
  bool per_vertex = false;  ///< With `flat`: P10 and P20 hold the bits of the other two vertices.
};

/// What a vertex shader's position exports hold, in order; absent ones leave no gap in the numbering.
struct PositionExports {
  // After the position, if any of these three is set: point size in x, layer in bits 10:0 and viewport in
  // bits 19:16 of z.
  bool point_size = false;
  bool layer = false;
  bool viewport_index = false;
  // Then four distances to an export, the clip distances first.
  uint8_t clip_distances = 0;
  uint8_t cull_distances = 0;
};

/// The values of SPI_SHADER_COL_FORMAT that are used. The 16-bit ones are compressed exports.
enum class ExportFormat : uint8_t { none = 0, float16 = 4, uint16 = 7, sint16 = 8, bits32 = 9 };

struct ColorExport {
  ExportFormat format = ExportFormat::none;
  uint8_t components = 0;  ///< A mask of those written.
};

struct FragmentState {
  std::array<ColorExport, 8> colors{};  ///< By location, which is also the number of the `mrt` target.
  bool dual_source = false;             ///< `mrt1` is location 0, index 1.
  bool writes_depth = false;            ///< `mrtz` x.
  bool writes_stencil = false;          ///< `mrtz` y.
  bool writes_sample_mask = false;      ///< `mrtz` z.
  bool discards = false;
  bool early_tests = false;
  bool per_sample = false;  ///< Runs once per sample.
};

struct Metadata {
  Stage stage = Stage::compute;
  uint32_t wave_size = 64;

  uint32_t vgprs = 0;  ///< The highest register named, plus one.
  uint32_t sgprs = 0;
  uint32_t spilled_vgprs = 0;
  uint32_t spilled_sgprs = 0;
  uint32_t lds_bytes = 0;      ///< Per workgroup. Workgroups run in CU mode.
  uint32_t scratch_bytes = 0;  ///< Per lane.

  uint32_t user_sgprs = 0;
  std::vector<Argument> arguments;  ///< Registers that are not listed are undefined.
  std::vector<DescriptorBinding> bindings;
  uint32_t push_constant_bytes = 0;
  bool writes_memory = false;

  std::vector<VertexAttribute> attributes;
  std::vector<Varying> varyings;
  PositionExports positions;
  FragmentState fragment;
  std::array<uint32_t, 3> workgroup_size{1, 1, 1};

  const Argument* find_argument(ArgumentKind kind, unsigned index = 0) const {
    for (const Argument& argument : arguments)
      if (argument.kind == kind && argument.index == index) return &argument;
    return nullptr;
  }
};

}  // namespace mezzo::rdna2
