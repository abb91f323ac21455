// Device memory, and the descriptors through which a wave reaches buffers, images and samplers.
#pragma once

#include <list>
#include <span>
#include <vector>

#include "backend/rdna2/sim/lanes.h"

namespace mezzo::rdna2::sim {

/// A V# (RDNA2 manual, section 8.1.8).
struct BufferDescriptor {
  uint64_t base = 0;
  uint32_t stride = 0;
  uint32_t records = 0;  ///< Bytes, if the stride is 0.
  uint32_t format = 0;

  /// Every channel is 32 bits wide, since that is how a job holds its data.
  static uint32_t format_of(unsigned channels, exec::NumberKind kind);
  static BufferDescriptor unpack(const uint32_t* words);
  exec::Words4 pack() const;
};

struct ChannelLayout {
  unsigned channels;
  exec::NumberKind kind;
};
ChannelLayout layout_of(uint32_t buffer_format);

using ImageDescriptor = std::array<uint32_t, 8>;

/// A few mapped regions with nothing between them, so that a stray address is noticed.
class Memory {
 public:
  static constexpr uint64_t address_mask = low_bits(48);

  struct Region {
    uint64_t address = 0;
    std::span<uint8_t> bytes;
    const exec::TexelFormat* texel_format = nullptr;  ///< For a texel buffer, whose stores round.
    std::vector<bool> stored;                         ///< By dword; empty until the first store.

    bool holds(uint64_t start, size_t size) const {
      return start >= address && start - address + size <= bytes.size();
    }
  };

  /// The bytes stay the caller's. Returns their address, which is chosen here if `address` is 0.
  uint64_t map(std::span<uint8_t> bytes, uint64_t address = 0,
               const exec::TexelFormat* texel_format = nullptr);
  /// Maps a copy, likewise.
  uint64_t map_copy(std::span<const std::byte> bytes, uint64_t address = 0);

  /// These fault unless one region holds all of the bytes.
  Region& region(uint64_t address, size_t size);
  const uint8_t* load(uint64_t address, size_t size);
  uint8_t* store(uint64_t address, size_t size);
  /// A load through the scalar cache, which does not see the vector unit's stores.
  uint32_t load_cached(uint64_t address);
  void invalidate_scalar_cache();

  ImageDescriptor describe(exec::Image& image);
  exec::Words4 describe(const exec::Sampler& sampler);
  /// Null for a descriptor of zeros. Faults on any other that `describe` did not make.
  exec::Image* image(const uint32_t* descriptor) const;
  const exec::Sampler& sampler(const uint32_t* descriptor) const;

 private:
  std::vector<Region> regions_;
  size_t last_found_ = 0;
  std::list<std::vector<uint8_t>> copies_;
  std::vector<exec::Image*> images_;
  std::vector<const exec::Sampler*> samplers_;
};

}  // namespace mezzo::rdna2::sim
