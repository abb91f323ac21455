// Places bundles, each in the lowest registers that are free for all its segments. Each register has a bit
// per point of the program, so a bundle also fits into the holes of others. Vectors go first, as they need
// free neighbours, and single registers fill the gaps in order of their start.
#include <algorithm>
#include <queue>

#include "backend/rdna2/machine/allocation.h"
#include "backend/rdna2/machine/instruction_facts.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr uint32_t unplaced = 1u << 31;
constexpr int vcc_location = 2 * operand_code::vcc;

/// A segment, positioned from the leader of its bundle.
struct Claim {
  uint32_t start;
  uint32_t end;
  int position;
  int halves;
};

/// Which halves of a register file are taken at which points. The two halves of a register share a row, on
/// even and odd bits.
class Occupancy {
 public:
  explicit Occupancy(uint32_t points) : row_words_(points / 32 + 1) {}

  int used_halves() const { return 2 * rows_; }

  bool is_free(std::span<const Claim> claims, int location) const {
    for (const Claim& claim : claims)
      if (!each_word(claim, location, rows_,
                     [&](size_t word, uint64_t bits) { return (words_[word] & bits) == 0; }))
        return false;
    return true;
  }

  /// The first location from `location` on, in steps of `step`, where the claims are free.
  int find_free(std::span<const Claim> claims, int location, int step) const {
    // Most locations fail on the first word of the first claim, so that is tried alone.
    const Claim& first = claims[0];
    const size_t column = first.start / 32;
    const uint64_t points =
        low_halves & from_point(first.start) &
        (first.start / 32 == (first.end - 1) / 32 ? up_to_point(first.end) : ~uint64_t(0));
    for (;; location += step) {
      const int half = location + first.position;
      if (half / 2 < rows_ && (words_[half / 2 * row_words_ + column] >> (half & 1) & points)) continue;
      if (is_free(claims, location)) return location;
    }
  }

  void take(std::span<const Claim> claims, int location) {
    for (const Claim& claim : claims)
      rows_ = std::max(rows_, (location + claim.position + claim.halves + 1) / 2);
    words_.resize(rows_ * row_words_);
    for (const Claim& claim : claims)
      each_word(claim, location, rows_, [&](size_t word, uint64_t bits) {
        words_[word] |= bits;
        return true;
      });
  }

 private:
  static constexpr uint64_t low_halves = 0x5555555555555555;
  static uint64_t from_point(uint32_t start) { return ~uint64_t(0) << 2 * (start % 32); }
  static uint64_t up_to_point(uint32_t end) { return ~uint64_t(0) >> (62 - 2 * ((end - 1) % 32)); }

  template <typename Visit>
  bool each_word(const Claim& claim, int location, int rows, Visit visit) const {
    const int first = location + claim.position;
    const int last = first + claim.halves - 1;
    const uint32_t first_word = claim.start / 32;
    const uint32_t last_word = (claim.end - 1) / 32;
    const uint64_t head = from_point(claim.start);
    const uint64_t tail = up_to_point(claim.end);
    for (int row = first / 2; row <= last / 2 && row < rows; ++row) {
      const uint64_t halves = (2 * row >= first ? low_halves : 0) | (2 * row < last ? ~low_halves : 0);
      uint64_t bits = halves & head;
      for (uint32_t word = first_word; word < last_word; ++word, bits = halves)
        if (!visit(row * row_words_ + word, bits)) return false;
      if (!visit(row * row_words_ + last_word, bits & tail)) return false;
    }
    return true;
  }

  size_t row_words_;
  int rows_ = 0;
  std::vector<uint64_t> words_;
};

/// What would give a bundle shorter encodings.
struct Preference {
  Value partner;  ///< To be `distance` halves after this.
  int distance = 0;
  bool wants_vcc = false;
  uint32_t vcc_reads = 0;  ///< By instructions that can read a mask from nowhere else.
};

class Placer {
 public:
  Placer(const Program& program, const LiveRanges& ranges, const Bundles& bundles, PlacingOrder order)
      : order_(order),
        program_(program),
        ranges_(ranges),
        bundles_(bundles),
        points_(read_point(uint32_t(program.code.size())) + 1),
        preferences_(program.temps.size()),
        vcc_(points_) {}

  Allocation run() {
    allocation_.locations.assign(program_.temps.size(), unplaced);
    find_preferences();
    // Segments were made from the end, so their reverse is in order of start.
    for (auto at = uint32_t(ranges_.segments.size()); at-- > 0;) {
      const uint32_t leader = bundles_.members[ranges_.segments[at].temp].leader;
      if (bundles_.led_by[leader].first_segment == at) leaders_.push_back(leader);
    }

    place_in_vcc();
    allocation_.first_spare_sgpr = (place_file(Kind::sgpr) + 1) & ~1u;
    const unsigned first_wave_vgpr = place_file(Kind::vgpr);
    allocation_.first_lane_vgpr = first_wave_vgpr + place_file(Kind::wave_vgpr);
    allocation_.sgpr_slots = place_slots(Kind::sgpr_slot);
    allocation_.vgpr_slots = place_slots(Kind::vgpr_slot);
    allocation_.first_spare_vgpr =
        allocation_.first_lane_vgpr + (allocation_.sgpr_slots + program_.wave_size - 1) / program_.wave_size;
    allocation_.vgprs =
        allocation_.first_spare_vgpr + (allocation_.vgpr_slots != 0 ? Allocation::spare_vgprs : 0);

    std::vector<uint32_t>& locations = allocation_.locations;
    for (uint32_t leader : leaders_)
      if (kind_of(leader) == Kind::wave_vgpr) locations[leader] += 2 * first_wave_vgpr;
    for (size_t temp = 0; temp < locations.size(); ++temp)
      locations[temp] = locations[bundles_.members[temp].leader] + bundles_.members[temp].position;
    return std::move(allocation_);
  }

 private:
  Kind kind_of(uint32_t temp) const { return program_.temps[temp].type.kind; }
  Preference& preference(Value value) { return preferences_[bundles_.members[value.id].leader]; }

  void prefer_after(Value value, Value partner, int distance) {
    if (value.kind != Kind::vgpr || partner.kind != Kind::vgpr || preference(value).partner.present()) return;
    preference(value).partner = partner;
    preference(value).distance = distance - bundles_.members[value.id].position - value.offset;
  }

  void find_preferences() {
    for (uint32_t index = 0; index < program_.code.size(); ++index) {
      const Inst& inst = program_.code[index];
      if (!inst.is_hardware()) continue;
      const std::span<const Value> sources = program_.sources(inst);
      const Format format = info(inst.opcode).format;
      if (format == Format::vopc) preference(program_.results(inst)[0]).wants_vcc = true;
      if (inst.opcode == Opcode::v_fma_f32 || inst.opcode == Opcode::v_fma_f16)
        prefer_after(program_.results(inst)[0], sources[2], 0);
      if (format == Format::mimg)
        for (size_t slot = first_image_address + 1; slot < sources.size(); ++slot)
          prefer_after(sources[slot], sources[slot - 1], 2);
      if (needs_vcc(program_, inst)) {
        vcc_read_points_.push_back(read_point(index));
        if (sources[2].kind == Kind::sgpr) ++preference(sources[2]).vcc_reads;
      }
    }
  }

  std::span<const Claim> claims_of(uint32_t leader) {
    claims_.clear();
    for (uint32_t at = bundles_.led_by[leader].first_segment; at != no_segment;
         at = ranges_.segments[at].next) {
      const Segment& segment = ranges_.segments[at];
      claims_.push_back({segment.start, segment.end, bundles_.members[segment.temp].position + segment.offset,
                         segment.halves});
    }
    return claims_;
  }

  /// A mask in vcc gives short encodings. Any other mask is copied there for an instruction that needs it, so
  /// vcc must be free at those.
  void place_in_vcc() {
    for (bool only_needed : {true, false}) {
      if (only_needed && vcc_read_points_.empty()) continue;
      for (uint32_t leader : leaders_) {
        const Preference& wish = preferences_[leader];
        if (only_needed ? wish.vcc_reads == 0 : !wish.wants_vcc || wish.vcc_reads != 0) continue;
        const Bundle& bundle = bundles_.led_by[leader];
        if (bundle.fixed != Bundle::not_fixed || bundle.low != 0 ||
            bundle.high != program_.mask_class().halves)
          continue;
        const auto reads_before = [&](uint32_t point) {
          return std::lower_bound(vcc_read_points_.begin(), vcc_read_points_.end(), point);
        };
        const uint32_t start = ranges_.segments[bundle.first_segment].start;
        if (reads_before(bundle.end) - reads_before(start) != wish.vcc_reads) continue;
        if (!vcc_.is_free(claims_of(leader), 0)) continue;
        vcc_.take(claims_, 0);
        allocation_.locations[leader] = vcc_location;
      }
    }
  }

  /// Fixed bundles first, then the wider before the narrower.
  int rank(uint32_t leader) const {
    const Bundle& bundle = bundles_.led_by[leader];
    if (bundle.fixed != Bundle::not_fixed) return 0;
    if (order_ != PlacingOrder::widest_first && kind_of(leader) == Kind::vgpr) return 1;
    const int width = bundle.high - bundle.low;
    return width > 8 ? 1 : width > 2 ? 2 : 3;
  }

  /// Returns the number of registers used.
  unsigned place_file(Kind file) {
    std::array<std::vector<uint32_t>, 4> by_rank;
    for (uint32_t leader : leaders_)
      if (kind_of(leader) == file && allocation_.locations[leader] == unplaced)
        by_rank[rank(leader)].push_back(leader);
    if (order_ == PlacingOrder::longest_first && file == Kind::vgpr)
      std::ranges::stable_sort(by_rank[1], std::greater(), [&](uint32_t leader) {
        const Bundle& bundle = bundles_.led_by[leader];
        return uint64_t(bundle.end - ranges_.segments[bundle.first_segment].start) *
               (bundle.high - bundle.low);
      });
    Occupancy occupancy(points_);
    for (const std::vector<uint32_t>& leaders : by_rank) {
      for (uint32_t leader : leaders) {
        const int location = choose(leader, claims_of(leader), occupancy);
        occupancy.take(claims_, location);
        allocation_.locations[leader] = uint32_t(location);
      }
    }
    return occupancy.used_halves() / 2;
  }

  int choose(uint32_t leader, std::span<const Claim> claims, const Occupancy& occupancy) {
    const Bundle& bundle = bundles_.led_by[leader];
    if (bundle.fixed != Bundle::not_fixed) return bundle.fixed;
    const int misalignment = bundle.alignment - 1;
    if (const std::optional<int> wish = preferred_location(leader))
      if (((*wish - bundle.phase) & misalignment) == 0 && *wish + bundle.low >= 0 &&
          *wish + bundle.high <= occupancy.used_halves() && occupancy.is_free(claims, *wish))
        return *wish;
    return occupancy.find_free(claims, -bundle.low + ((bundle.phase + bundle.low) & misalignment),
                               bundle.alignment);
  }

  std::optional<int> preferred_location(uint32_t leader) const {
    const Preference& wish = preferences_[leader];
    if (!wish.partner.present()) return {};
    const Member partner = bundles_.members[wish.partner.id];
    if (allocation_.locations[partner.leader] == unplaced) return {};
    return int(allocation_.locations[partner.leader]) + partner.position + wish.partner.offset +
           wish.distance;
  }

  /// Slots are too many for a row of bits each. A bundle holds its slots from first to last, and then hands
  /// them to another of its width. Returns the number of slots used.
  unsigned place_slots(Kind file) {
    using Lease = std::pair<uint32_t, uint32_t>;  // End, first slot.
    std::vector<std::priority_queue<Lease, std::vector<Lease>, std::greater<>>> leases;
    unsigned count = 0;
    for (uint32_t leader : leaders_) {
      if (kind_of(leader) != file) continue;
      const Bundle& bundle = bundles_.led_by[leader];
      const int padding = (bundle.phase + bundle.low) & 1;
      const unsigned width = (padding + bundle.high - bundle.low + 1) / 2;
      if (width >= leases.size()) leases.resize(width + 1);
      unsigned slot = count;
      if (!leases[width].empty() &&
          leases[width].top().first <= ranges_.segments[bundle.first_segment].start) {
        slot = leases[width].top().second;
        leases[width].pop();
      } else {
        count += width;
      }
      leases[width].push({bundle.end, slot});
      allocation_.locations[leader] = 2 * slot + padding - bundle.low;
    }
    return count;
  }

  const PlacingOrder order_;
  const Program& program_;
  const LiveRanges& ranges_;
  const Bundles& bundles_;
  const uint32_t points_;
  Allocation allocation_;
  std::vector<Preference> preferences_;  ///< By leader.
  std::vector<uint32_t> leaders_;
  std::vector<uint32_t> vcc_read_points_;
  std::vector<Claim> claims_;
  Occupancy vcc_;
};

}  // namespace

Allocation place_bundles(const Program& program, const LiveRanges& ranges, const Bundles& bundles,
                         PlacingOrder order) {
  return Placer(program, ranges, bundles, order).run();
}

}  // namespace mezzo::rdna2::machine
